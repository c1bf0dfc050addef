import { existsSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Mirror } from '../../adapters/git/mirror.ts';
import { isUnedited, writeSnapshot } from '../../adapters/git/snapshot.ts';
import { removeFolder, withScratch } from '../../adapters/system/folders.ts';
import { type Bench, setAside } from '../bench/bench.ts';
import type { WorkContext } from './work-context.ts';

export function snapshotPath(cache: string, tree: string): string {
  return join(cache, 'snapshots', tree.slice(0, 16));
}

export async function replaceSnapshot(
  bench: Bench,
  mirror: Mirror,
  tree: string,
  context: WorkContext,
): Promise<string> {
  const path = snapshotPath(bench.cache, tree);
  if (existsSync(path) && !(await isUnedited(mirror, tree, path)))
    context.notice(`A worktree was edited. It is kept in ${setAside(bench, path)}.`);
  await removeFolder(path);
  await makeSnapshot(mirror, tree, path);
  return tree;
}

export function makeSnapshot(mirror: Mirror, tree: string, path: string): Promise<void> {
  return withScratch(async (scratch) => {
    await writeSnapshot(mirror, tree, join(scratch, 'draft'));
    renameSync(join(scratch, 'draft'), path);
  }, dirname(path));
}
