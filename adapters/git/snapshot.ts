import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, line, VERBATIM_ATTRIBUTES } from './git.ts';
import type { Repository } from './repository.ts';

export const SNAPSHOT_BRANCH = 'main';

/** Makes a new repository in `folder` with one commit, of exactly `tree`, and no other object. */
export async function writeSnapshot(
  source: Repository,
  tree: string,
  folder: string,
): Promise<void> {
  const run = (...args: string[]): Promise<Buffer> => git(args, { cwd: folder });
  const format = tree.length === 64 ? 'sha256' : 'sha1';
  mkdirSync(folder, { recursive: true });
  await run(
    'init',
    '--quiet',
    '--template=',
    `--initial-branch=${SNAPSHOT_BRANCH}`,
    `--object-format=${format}`,
  );
  mkdirSync(join(folder, '.git/info'));
  writeFileSync(join(folder, '.git/info/attributes'), VERBATIM_ATTRIBUTES);

  const pack = await source.run(['pack-objects', '--quiet', '--revs', '--stdout', '--window=0'], {
    input: `${tree}\n`,
  });
  await git(['index-pack', '--stdin'], { cwd: folder, input: pack });
  const commit = line(await run('commit-tree', tree, '-m', 'Baseline'));
  await run('update-ref', 'HEAD', commit);
  await run('read-tree', '--reset', '-u', 'HEAD');
}

/** The ids of every object in a checkout's repository, reachable or not. */
export async function objectsIn(folder: string): Promise<Set<string>> {
  const ids = await git(['cat-file', '--batch-all-objects', '--batch-check=%(objectname)'], {
    cwd: folder,
  });
  return new Set(line(ids).split('\n'));
}
