import type { Bug } from '../domain/bench/project.ts';
import { replaceSnapshot, snapshotPath } from '../domain/environment/snapshot.ts';
import { defineRule } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';

/**
 * The baseline as a one-commit repository: the worktree of all of a bug's cells, and the start of
 * every workspace.
 */
export const snapshot = defineRule({
  name: 'snapshot',
  version: 2,
  quiet: true,
  id: (bug: Bug) => bug.name,
  needs: (bug) => ({ resolved: inspect(bug) }),
  inputs: (_, { resolved }) => ({ baseline: resolved.baseline }),
  run: (bug, { resolved }, context) =>
    replaceSnapshot(bug.bench, bug.mirror, resolved.baseline, context),
  outputs: (bug, tree: string) => ({ worktree: snapshotPath(bug.bench.cache, tree) }),
});
