import { changedBetween, type Key } from '../../cache/key.ts';
import type { Entry } from '../../cache/ledger.ts';
import type { Bug } from '../bench/project.ts';
import type { Commits } from '../bench/resolved-bug.ts';
import { type Attempt, FILES, type Verdict } from './documents.ts';
import { judgingInputs } from './judging-inputs.ts';
import { readSeries } from './numbered.ts';

/**
 * Newest first. One that was edited, or that judged another patch, does not count, and scoring
 * simply makes another.
 */
export function readVerdicts(entry: Entry): Verdict[] {
  const patch = entry.document<Attempt>(FILES.attempt)?.patch;
  return readSeries<Verdict>(entry, 'verdict').filter(({ key }) => key.inputs.patch === patch);
}

/** The newest verdict that was reached the way the manifest now asks, or else the newest. */
export function bestVerdict(bug: Bug, entry: Entry): Verdict | undefined {
  const verdicts = readVerdicts(entry);
  return verdicts.find((verdict) => changedSince(bug, verdict).length === 0) ?? verdicts[0];
}

/**
 * The verdict to reuse for `key`. A colleague's machine has keys of its own, and its newer verdict
 * is no reason to score again if the two agree.
 */
export function verdictFor(bug: Bug, entry: Entry, key: Key): Verdict | undefined {
  const best = bestVerdict(bug, entry);
  const own = readVerdicts(entry).find((one) => changedBetween(one.key, key).length === 0);
  return own?.quality && own.quality === best?.quality ? own : best;
}

/** What the manifest says differently since a verdict. It takes no repository to tell. */
export function changedSince(bug: Bug, verdict: Verdict): string[] {
  const { inputs } = verdict.key;
  const asked = judgingInputs(bug);
  const changed = Object.keys(asked).filter((name) => inputs[name] !== asked[name]);
  if (!verdict.commits.fix.startsWith(bug.fixSha)) changed.push('fix');
  if (!isBaselineOf(bug, verdict.commits)) changed.push('baseline');
  return changed;
}

export function isBaselineOf(bug: Bug, commits: Commits): boolean {
  if (bug.baselineSha) return commits.baseline.startsWith(bug.baselineSha);
  return commits.fix.startsWith(bug.fixSha) && commits.baseline === commits.parent;
}

export function strengthFile(proof: string): string {
  return `${proof}.strength.json`;
}
