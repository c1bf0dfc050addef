import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { TEST_CACHE } from '../../ecosystems/generated.ts';
import { listFiles, parentsOf, readUntrusted } from '../../folders.ts';
import { joinFields } from '../git.ts';
import type { Repository, TreeEntry } from '../repository.ts';

const MAX_TEXT_BYTES = 2 ** 20;

/** A folder that an agent worked in, compared with the baseline that it was a copy of. */
export interface Work {
  repository: Repository;
  baseline: string;
  folder: string;
  entries: TreeEntry[];
  trackedFolders: Set<string>;
  /** The baseline with the changes to its own files, and no new file. */
  trackedTree: string;
  newFiles: string[];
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
  const found = listFiles(folder, isUnseen);
  const present = found.filter((path) => tracked.has(path));
  const seen = await addFiles({ repository, folder }, undefined, present);
  const unseen = entries.filter(({ path }) => isUnseen(path));
  return {
    repository,
    baseline,
    folder,
    entries,
    trackedFolders: new Set([...tracked].flatMap(parentsOf)),
    trackedTree: await repository.applyEntries(seen, unseen),
    newFiles: found.filter((path) => !tracked.has(path)),
  };
}

export function isCache(path: string): boolean {
  return /(^|\/)\.git(\/|$)/i.test(path) || TEST_CACHE.test(path);
}

function addFiles(
  { repository, folder }: Pick<Work, 'repository' | 'folder'>,
  tree: string | undefined,
  paths: string[],
): Promise<string> {
  const args = [`--work-tree=${folder}`, 'update-index', '--add', '--replace', '-z', '--stdin'];
  return repository.stage(tree, (run) => run(args, { cwd: folder, input: joinFields(paths) }));
}

/** The changes to tracked files, and these new ones. */
export async function patchWith(work: Work, newFiles: string[]): Promise<Buffer> {
  const { repository, baseline, trackedTree } = work;
  const tree = newFiles.length > 0 ? await addFiles(work, trackedTree, newFiles) : trackedTree;
  return repository.diff(baseline, tree);
}

/** Empty for a link, and for a file that is too large to be source. */
export function readText({ folder }: Work, path: string): string {
  return readUntrusted(join(folder, path), MAX_TEXT_BYTES) ?? '';
}

export function sizeOfFile({ folder }: Work, path: string): number {
  return lstatSync(join(folder, path)).size;
}
