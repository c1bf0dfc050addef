import type { Entry } from '../../cache/ledger.ts';
import { memoize } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import type { Commits } from '../bench/resolved-bug.ts';
import type { Verdict } from './documents.ts';
import { judgingInputs } from './judging-inputs.ts';

const numbersAmong = memoize((names: string[]): number[] => {
  const numbers = names
    .flatMap((name) => name.match(/^verdict-(\d+)\.json$/)?.[1] ?? [])
    .map(Number);
  return numbers.sort((left, right) => right - left);
});

/** Newest first. One that was edited does not count, and scoring simply makes another. */
export function readVerdicts(entry: Entry): Verdict[] {
  return numbersAmong(entry.names).flatMap(
    (number) => entry.document<Verdict>(`verdict-${number}.json`) ?? [],
  );
}

export function addVerdict(entry: Entry, verdict: Verdict): void {
  let number = (numbersAmong(entry.names)[0] ?? 0) + 1;
  while (!entry.addDocument(`verdict-${number}.json`, verdict)) number += 1;
}

/** The newest verdict that was reached the way the manifest now asks, or else the newest. */
export function bestVerdict(bug: Bug, entry: Entry): Verdict | undefined {
  const verdicts = readVerdicts(entry);
  return verdicts.find((verdict) => changedSince(bug, verdict).length === 0) ?? verdicts[0];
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
