import { addFiles } from './add.ts';
import { findNamed } from './named.ts';
import { sizeOfFile, type Work } from './work.ts';

export const MAX_PATCH_MB = 10;
const MAX_PATCH_BYTES = MAX_PATCH_MB * 2 ** 20;
/** About what a patch spends on naming a file. */
const HEADER_BYTES = 200;

interface NewFile {
  path: string;
  size: number;
}

export interface Fitted {
  patch: Buffer;
  /** What the patch makes of the baseline. */
  tree: string;
  oversized: string[];
}

/** The patch that leads to `start`, with as many of the new files in `paths` as the limit allows. */
export async function fitPatch(work: Work, start: string, paths: string[]): Promise<Fitted> {
  const { repository, baseline } = work;
  const tracked = await repository.diff(baseline, start);
  if (paths.length === 0) return { patch: tracked, tree: start, oversized: [] };
  const limit = tracked.length + MAX_PATCH_BYTES;
  let room = MAX_PATCH_BYTES;
  const files = await inOrderOfKeeping(work, paths, room);
  for (;;) {
    const kept = takeWithin(files, room);
    const keptPaths = new Set(kept.map(({ path }) => path));
    const tree = await addFiles(work, start, [...keptPaths]);
    const patch = await repository.diff(baseline, tree);
    if (patch.length <= limit)
      return { patch, tree, oversized: paths.filter((path) => !keptPaths.has(path)) };
    // A patch can be up to twice as long as its files.
    room = totalSize(kept) - Math.ceil((patch.length - limit) / 2);
  }
}

/** Smallest first, but source that the change imports comes before any number of smaller files. */
async function inOrderOfKeeping(work: Work, paths: string[], room: number): Promise<NewFile[]> {
  const files = paths.map((path) => ({ path, size: sizeOfFile(work, path) + HEADER_BYTES }));
  files.sort((one, other) => one.size - other.size);
  if (totalSize(files) < room / 2) return files;
  const named = await findNamed(work, [], paths);
  const isFirst = ({ path, size }: NewFile): boolean => named.has(path) && size < room / 10;
  return [...files.filter(isFirst), ...files.filter((file) => !isFirst(file))];
}

function takeWithin(files: NewFile[], room: number): NewFile[] {
  let total = 0;
  return files.filter(({ size }) => {
    total += size;
    return total <= room;
  });
}

function totalSize(files: NewFile[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}
