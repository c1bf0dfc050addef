import { addFiles } from './add.ts';
import type { Reasons } from './output.ts';
import { sizeOfFile, type Work } from './work.ts';

/**
 * The new files that are deleted files of the baseline in another place. A deleted file accounts
 * for one, so that the copies that a build made of it are still left out.
 */
export async function findMoved(work: Work, reasons: Reasons): Promise<Set<string>> {
  const deleted = work.deleted.filter(({ size }) => size > 0);
  if (deleted.length === 0) return new Set();
  const sizes = new Set(deleted.map(({ size }) => size));
  const alike = work.newFiles.filter((path) => sizes.has(sizeOfFile(work, path)));
  const tree = await addFiles(work, work.trackedTree, alike);
  const added = await work.repository.changes(work.trackedTree, tree);
  added.sort((one, other) => Number(reasons.has(one.path)) - Number(reasons.has(other.path)));

  const unmatched = new Map<string, number>();
  for (const { id } of deleted) unmatched.set(id, (unmatched.get(id) ?? 0) + 1);
  const moved = new Set<string>();
  for (const { path, id } of added) {
    const count = unmatched.get(id) ?? 0;
    if (count > 0) moved.add(path);
    unmatched.set(id, count - 1);
  }
  return moved;
}
