import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, line, objectFormatOf, tryGit } from './git.ts';
import type { Repository } from './repository.ts';

export const SNAPSHOT_BRANCH = 'main';

/** Makes a new repository in `folder` with one commit, of exactly `tree`, and no other object. */
export async function writeSnapshot(
  source: Repository,
  tree: string,
  folder: string,
): Promise<void> {
  const run = (...args: string[]): Promise<Buffer> => git(args, { cwd: folder });
  mkdirSync(folder, { recursive: true });
  await run(
    'init',
    '--quiet',
    '--template=',
    `--initial-branch=${SNAPSHOT_BRANCH}`,
    objectFormatOf(tree),
  );
  mkdirSync(join(folder, '.git/info'));
  // LFS files are filled in already.
  writeFileSync(join(folder, '.git/info/attributes'), '* -filter\n');

  const pack = await source.run(['pack-objects', '--quiet', '--revs', '--stdout', '--window=0'], {
    input: `${tree}\n`,
  });
  await git(['index-pack', '--stdin'], { cwd: folder, input: pack });
  const commit = line(await run('commit-tree', tree, '-m', 'Baseline'));
  await run('update-ref', 'HEAD', commit);
  await run('read-tree', '--reset', '-u', 'HEAD');
}

/** Whether a snapshot holds nobody's work: no changed or new file, and no object but its own. */
export async function isUnedited(
  source: Repository,
  tree: string,
  folder: string,
): Promise<boolean> {
  const place = [`--git-dir=${join(folder, '.git')}`, `--work-tree=${folder}`];
  const status = await tryGit([...place, 'status', '--porcelain', '--ignored'], { cwd: folder });
  if (!status.ok || status.stdout.length > 0) return false;
  // The one more is its commit.
  return (await objectsIn(folder)).size === (await source.objectsOf(tree)).size + 1;
}

/** The ids of every object in a checkout's repository, reachable or not. */
export async function objectsIn(folder: string): Promise<Set<string>> {
  const ids = await git(['cat-file', '--batch-all-objects', '--batch-check=%(objectname)'], {
    cwd: folder,
  });
  return new Set(line(ids).split('\n'));
}
