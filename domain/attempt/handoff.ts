import { SNAPSHOT_BRANCH } from '../../adapters/git/snapshot.ts';
import { digestOf } from '../../cache/digest.ts';
import { toJson, writeAtomic } from '../../cache/files.ts';
import type { Candidate } from '../bench/candidates.ts';
import { type Cell, preparedName, resultPath } from '../bench/cell.ts';
import { memoize } from '../bench/maps.ts';
import { promptDigest, promptOf } from '../bench/prompt.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { namedCheckout } from '../bench/source.ts';
import { snapshotPath } from '../environment/snapshot.ts';

/** What the audit is told of a handoff. It holds no path, so moving the bench repeats no audit. */
export interface Handoff {
  prompt: string;
  baseline: string;
  candidate: string;
}

export function handoffFiles(
  cell: Cell,
): Record<'handoff file' | 'prompt file' | 'preflight file', string> {
  const { output } = cell.bench;
  const name = preparedName(cell);
  return {
    'handoff file': `${output}/prepared/${name}.json`,
    'prompt file': `${output}/prompts/${name}.md`,
    'preflight file': `${output}/preflight/${name}.json`,
  };
}

const candidateDigest = memoize(({ agent, model, effort, profile }: Candidate): string =>
  digestOf({ agent, model, effort, profile }),
);

export function handoffOf({ bug, candidate }: Cell, resolved: ResolvedBug): Handoff {
  return {
    prompt: promptDigest(bug),
    baseline: resolved.baseline,
    candidate: candidateDigest(candidate),
  };
}

export function writeHandoff(cell: Cell, resolved: ResolvedBug): Handoff {
  const { bug, candidate } = cell;
  const { project } = bug;
  const files = handoffFiles(cell);
  const about = { project: project.id, repo_dir: namedCheckout(project) ?? project.mirror.folder };
  const preflight = {
    ok: true,
    ...about,
    local_only: project.localOnly,
    bugs: [bug.id],
    candidates: [candidate.key],
  };
  const handoff = {
    ...about,
    bug: bug.id,
    // As in a manifest, a fix is the default and is not named.
    kind: bug.kind === 'fix' ? undefined : bug.kind,
    candidate: candidate.key,
    trial: cell.trial,
    round: cell.round,
    agent: candidate.agent,
    model: candidate.model ?? '',
    profile: candidate.profile ?? '',
    worktree: snapshotPath(cell.bench.cache, resolved.baseline),
    branch: SNAPSHOT_BRANCH,
    base_branch: SNAPSHOT_BRANCH,
    baseline_sha: resolved.commits.baseline,
    trace: cell.slot.folder,
    prompt: files['prompt file'],
    preflight: files['preflight file'],
    score_result: resultPath(cell),
  };
  writeAtomic(files['prompt file'], promptOf(bug));
  writeAtomic(
    files['preflight file'],
    toJson({ ...preflight, errors: [], warnings: [], commands: [] }),
  );
  writeAtomic(files['handoff file'], toJson(handoff));
  return handoffOf(cell, resolved);
}
