import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isGeneratedName } from '../ecosystems/index.ts';
import { listFiles, withScratch, writeFiles } from '../folders.ts';
import { fields, joinFields, tryGit } from './git.ts';
import type { Repository, TreeEntry } from './repository.ts';

export const MAX_PATCH_MB = 10;

export type Capture = { patch: Buffer } | { tooLarge: true };

/**
 * What was done to a copy of `baseline`, as a patch: tracked changes, and new files that the
 * baseline's ignore rules allow. The folder's own .git and .gitignore have no say. Paths in
 * `foreign` count as unchanged.
 */
export async function capturePatch(
  repository: Repository,
  baseline: string,
  folder: string,
  foreign: string[],
): Promise<Capture> {
  const entries = await repository.list(baseline);
  const sizes = new Map(entries.map((entry) => [entry.path, entry.size]));
  const skipped = new Set(foreign);
  const found = listFiles(folder, (path) => skipped.has(path) || isGenerated(path));
  const untracked = found.filter((path) => !sizes.has(path));
  const ignored = await ignoredBy(repository, entries, untracked);
  const paths = found.filter((path) => !ignored.has(path));

  const growth = paths.reduce(
    (sum, path) => sum + lstatSync(join(folder, path)).size - (sizes.get(path) ?? 0),
    0,
  );
  if (growth > MAX_PATCH_MB * 2 ** 20) return { tooLarge: true };

  const unseen = entries.filter(({ path }) => skipped.has(path) || isGenerated(path));
  const seen = await repository.stage(undefined, (run) =>
    run([`--work-tree=${folder}`, 'update-index', '--add', '-z', '--stdin'], {
      cwd: folder,
      input: joinFields(paths),
    }),
  );
  const patch = await repository.diff(baseline, await repository.applyEntries(seen, unseen));
  return patch.length > MAX_PATCH_MB * 2 ** 20 ? { tooLarge: true } : { patch };
}

/** What running tests leaves behind, even in a repository that forgets to ignore it. */
function isGenerated(path: string): boolean {
  return path.split('/').some((name) => name.toLowerCase() === '.git' || isGeneratedName(name));
}

async function ignoredBy(
  repository: Repository,
  tree: TreeEntry[],
  paths: string[],
): Promise<Set<string>> {
  if (paths.length === 0) return new Set();
  return withScratch(async (folder) => {
    writeFiles(
      folder,
      await repository.files(tree.filter(({ path }) => posix.basename(path) === '.gitignore')),
    );
    const args = [
      `--git-dir=${repository.folder}`,
      '--work-tree=.',
      'check-ignore',
      '--no-index',
      '-z',
      '--stdin',
    ];
    // The "./" keeps a name that starts with ":" from being read as a pathspec.
    const reply = await tryGit(args, {
      cwd: folder,
      input: joinFields(paths.map((path) => `./${path}`)),
    });
    return new Set(fields(reply.stdout).map((path) => path.slice(2)));
  });
}
