import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRegularFile, withScratch } from '../../system/folders.ts';
import { type Staging, withAttributes, writeCheckout } from '../attributes.ts';
import { joinFields, line } from '../git.ts';
import type { Repository, TreeEntry } from '../repository.ts';

/** A folder that began as a checkout of `baseline`. */
export interface Checkout {
  repository: Repository;
  baseline: string;
  folder: string;
  /** Whether the baseline or the folder has a .gitattributes. */
  hasAttributes: boolean;
}

/** `tree` with these files of the folder, stored as "git add" would store them. */
export async function addFiles(checkout: Checkout, tree: string, paths: string[]): Promise<string> {
  const { repository, folder } = checkout;
  if (paths.length === 0) return tree;
  const verbatim = await repository.stage(tree, (run) => add(run, folder, paths));
  if (!checkout.hasAttributes || verbatim === tree) return verbatim;

  const changes = await repository.changes(tree, verbatim);
  const files = changes.filter(isRegularFile);
  const untouched = await findUntouched(checkout, files);
  const settled = [...changes.filter((entry) => !isRegularFile(entry)), ...untouched.values()];
  const edited = files.filter(({ path }) => !untouched.has(path));
  const start = await repository.applyEntries(tree, settled);
  return withAttributes(repository.folder, start, async (run) => {
    await addConverted(run, folder, edited);
    return line(await run(['write-tree']));
  });
}

function add(run: Staging, folder: string, paths: string[]): Promise<Buffer> {
  const args = [`--work-tree=${folder}`, 'update-index', '--add', '--replace', '-z', '--stdin'];
  return run(args, { cwd: folder, input: joinFields(paths) });
}

/** git refuses a file that is not in the encoding that its attributes name. That one stays as it is. */
async function addConverted(run: Staging, folder: string, files: TreeEntry[]): Promise<void> {
  const paths = files.map(({ path }) => path);
  try {
    await add(run, folder, paths);
  } catch (error) {
    const [first] = files;
    if (!first || !/encod|BOM/.test((error as Error).message)) throw error;
    if (files.length === 1) {
      const { mode, id, path } = first;
      await run(['update-index', '--add', '--replace', '--cacheinfo', mode, id, path]);
      return;
    }
    const half = Math.ceil(files.length / 2);
    await addConverted(run, folder, files.slice(0, half));
    await addConverted(run, folder, files.slice(half));
  }
}

/**
 * Those of `files` that still hold what the checkout gave, each with the baseline's id. Adding such
 * a file does not always give that id back.
 */
async function findUntouched(
  { repository, baseline, folder }: Checkout,
  files: TreeEntry[],
): Promise<Map<string, TreeEntry>> {
  const stored = (await repository.list(baseline)).filter(isRegularFile);
  const ids = new Map(stored.map(({ path, id }) => [path, id]));
  const tracked = files.flatMap(({ path, mode }) => {
    const id = ids.get(path);
    return id ? [{ path, mode, id }] : [];
  });
  if (tracked.length === 0) return new Map();
  return withScratch(async (original) => {
    const paths = tracked.map(({ path }) => path);
    await writeCheckout(repository.folder, baseline, original, paths);
    const same = tracked.filter(({ path }) =>
      readFileSync(join(original, path)).equals(readFileSync(join(folder, path))),
    );
    return new Map(same.map((entry) => [entry.path, entry]));
  });
}
