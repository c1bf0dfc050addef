import { existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { withScratch } from '../adapters/folders.ts';
import { writeSnapshot } from '../adapters/git/snapshot.ts';
import { type Context, defineRule } from '../pipeline/rule.ts';
import type { Bug, Project } from './bench/project.ts';
import { setAside } from './bench/set-aside.ts';
import { inspect } from './inspect.ts';

/** The baseline as a one-commit repository: the worktree of all of a bug's cells, and the floor of every workspace. */
export const snapshot = defineRule({
  name: 'snapshot',
  version: 1,
  id: (bug: Bug) => bug.name,
  needs: (bug) => ({ facts: inspect(bug) }),
  inputs: (_, { facts }) => ({ baseline: facts.baseline }),
  run: (bug, { facts }, context) => replaceSnapshot(bug.project, facts.baseline, context),
  outputs: (bug, tree: string) => ({ worktree: snapshotPath(bug.project, tree) }),
});

export function snapshotPath(project: Project, tree: string): string {
  return join(project.bench.cache, 'snapshots', tree.slice(0, 16));
}

async function replaceSnapshot(project: Project, tree: string, context: Context): Promise<string> {
  const path = snapshotPath(project, tree);
  if (existsSync(path))
    context.notice(`A worktree was edited. It is kept in ${setAside(project.bench, path)}.`);
  await makeSnapshot(project, tree);
  return tree;
}

export function makeSnapshot(project: Project, tree: string): Promise<void> {
  const path = snapshotPath(project, tree);
  return withScratch(async (scratch) => {
    await writeSnapshot(project.mirror, tree, join(scratch, 'draft'));
    renameSync(join(scratch, 'draft'), path);
  }, dirname(path));
}
