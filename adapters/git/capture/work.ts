import { lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import { TEST_CACHE } from '../../ecosystems/generated.ts';
import { findPathProblem, listFiles, parentsOf, readUntrusted } from '../../system/folders.ts';
import { isAttributesFile } from '../attributes.ts';
import { type Repository, removal, type TreeEntry } from '../repository.ts';
import { addFiles, type Checkout } from './add.ts';

const MAX_TEXT_BYTES = 2 ** 20;

/** A folder that an agent worked in, compared with the baseline that it was a copy of. */
export interface Work extends Checkout {
  entries: TreeEntry[];
  trackedFolders: Set<string>;
  deleted: (TreeEntry & { size: number })[];
  /** The baseline with the changes to its own files, and no new file. */
  trackedTree: string;
  newFiles: string[];
  /** New files and folders whose paths have a problem. */
  unusable: string[];
}

export async function readWork(
  repository: Repository,
  baseline: string,
  folder: string,
  foreign: string[],
): Promise<Work> {
  const entries = await repository.list(baseline);
  const tracked = new Set(entries.map(({ path }) => path));
  const skipped = new Set(foreign);
  const isUnseen = (path: string): boolean => skipped.has(path) || isCache(path);
  const { found, unusable } = listWork(folder, isUnseen);
  const present = new Set(found.filter((path) => tracked.has(path)));
  const deleted = entries.filter(
    ({ path }) => !present.has(path) && !isUnseen(path) && !findPathProblem(path),
  );
  const removals = deleted.map(({ path }) => removal(path, baseline));
  const remaining = await repository.applyEntries(baseline, removals);
  const trackedFolders = new Set([...tracked].flatMap(parentsOf));
  const hasAttributes = [...tracked, ...found].some(isAttributesFile);
  const checkout = { repository, baseline, folder, hasAttributes };
  return {
    ...checkout,
    entries,
    trackedFolders,
    deleted,
    trackedTree: await addFiles(checkout, remaining, [...present]),
    unusable: unusable.filter((path) => !tracked.has(path) && !trackedFolders.has(path)),
    newFiles: found.filter((path) => !tracked.has(path)),
  };
}

function listWork(
  folder: string,
  isUnseen: (path: string) => boolean,
): { found: string[]; unusable: string[] } {
  const unusable: string[] = [];
  const found = listFiles(folder, (path) => {
    if (isUnseen(path)) return true;
    if (findPathProblem(path)) unusable.push(path);
    return false;
  });
  return { found, unusable };
}

export function isCache(path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path) || TEST_CACHE.test(path);
}

/** Files in one folder with one extension are of one sort. A file with no extension is of its own. */
export function sortOf(path: string): string {
  const { dir, ext } = posix.parse(path);
  return ext ? `${dir}/*${ext}` : path;
}

/** Empty for a link, and for a file that is too large to be source. */
export function readText({ folder }: Work, path: string): string {
  return readUntrusted(join(folder, path), MAX_TEXT_BYTES) ?? '';
}

export function sizeOfFile({ folder }: Work, path: string): number {
  return lstatSync(join(folder, path)).size;
}
