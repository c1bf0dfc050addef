import { join } from 'node:path';
import { SNAPSHOT_BRANCH } from '../../adapters/git/snapshot.ts';
import { digestOf, quickHash } from '../../cache/digest.ts';
import { toJson, writeAtomic } from '../../cache/files.ts';
import { defineRule } from '../../pipeline/rule.ts';
import { arm } from '../arm/arm.ts';
import type { Candidate } from '../bench/candidates.ts';
import { type Cell, preparedName, resultPath } from '../bench/cell.ts';
import { remember } from '../bench/remember.ts';
import { namedCheckout } from '../bench/source.ts';
import { type Facts, inspect } from '../inspect.ts';
import { snapshot, snapshotPath } from '../snapshot.ts';
import { promptDigest, promptOf } from './prompt.ts';

/** What the audit is told of a handoff. It holds no path, so moving the bench repeats no audit. */
export interface Handoff {
  prompt: string;
  baseline: string;
  candidate: string;
}

/** Writes what a drive will be given, so that a person can read it before paying. */
export const prepare = defineRule({
  name: 'prepare',
  version: 1,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ facts: inspect(cell.bug), worktree: snapshot(cell.bug) }),
  gates: (cell) => ({ armed: arm(cell.bug) }),
  inputs: (cell, { facts }) => ({
    cell: cell.name,
    ...handoffOf(cell, facts),
    baseline_sha: facts.commits.baseline,
    // The handoff's paths are absolute.
    location: quickHash(cell.bug.project.bench.output),
  }),
  run: async (cell, { facts }) => writeHandoff(cell, facts),
  outputs: (cell) => handoffFiles(cell),
});

export function handoffFiles(
  cell: Cell,
): Record<'handoff file' | 'prompt file' | 'preflight file', string> {
  const { output } = cell.bug.project.bench;
  const name = preparedName(cell);
  return {
    'handoff file': `${output}/prepared/${name}.json`,
    'prompt file': `${output}/prompts/${name}.md`,
    'preflight file': `${output}/preflight/${name}.json`,
  };
}

const candidateDigest = remember(({ agent, model, effort, profile }: Candidate): string =>
  digestOf({ agent, model, effort, profile }),
);

function handoffOf({ bug, candidate }: Cell, facts: Facts): Handoff {
  return {
    prompt: promptDigest(bug),
    baseline: facts.baseline,
    candidate: candidateDigest(candidate),
  };
}

function writeHandoff(cell: Cell, facts: Facts): Handoff {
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
    candidate: candidate.key,
    trial: cell.trial,
    agent: candidate.agent,
    model: candidate.model ?? '',
    profile: candidate.profile ?? '',
    worktree: snapshotPath(project, facts.baseline),
    branch: SNAPSHOT_BRANCH,
    base_branch: SNAPSHOT_BRANCH,
    baseline_sha: facts.commits.baseline,
    trace: join(project.bench.ledger.folder, cell.name),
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
  return handoffOf(cell, facts);
}
