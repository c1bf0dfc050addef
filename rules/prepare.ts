import { quickHash } from '../cache/digest.ts';
import { handoffFiles, handoffOf, writeHandoff } from '../domain/attempt/handoff.ts';
import type { Cell } from '../domain/bench/cell.ts';
import { defineRule } from '../pipeline/rule.ts';
import { arm } from './arm.ts';
import { inspect } from './inspect.ts';
import { snapshot } from './snapshot.ts';

/** Writes what a drive will be given, so that a person can read it before paying. */
export const prepare = defineRule({
  name: 'prepare',
  version: 1,
  quiet: true,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ resolved: inspect(cell.bug), worktree: snapshot(cell.bug) }),
  gates: (cell) => ({ armed: arm(cell.bug) }),
  inputs: (cell, { resolved }) => ({
    cell: cell.name,
    ...handoffOf(cell, resolved),
    baseline_sha: resolved.commits.baseline,
    // The handoff's paths are absolute.
    location: quickHash(cell.bench.output),
  }),
  run: async (cell, { resolved }) => writeHandoff(cell, resolved),
  outputs: (cell) => handoffFiles(cell),
});
