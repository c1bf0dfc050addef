import { findPathProblem } from '../system/folders.ts';
import { addFiles } from './capture/add.ts';
import { findIgnored } from './capture/ignored.ts';
import { type LeftOut, listLeftOut } from './capture/left-out.ts';
import { fitPatch, MAX_PATCH_MB } from './capture/limit.ts';
import { findOutput, type Reasons } from './capture/output.ts';
import { readWork, sizeOfFile, type Work } from './capture/work.ts';
import type { Repository } from './repository.ts';

export interface Capture {
  patch: Buffer;
  /** What the agent made and the patch lacks. */
  leftOut?: LeftOut[];
  /** New files that did not fit in the patch. */
  oversized?: string[];
  /** Where those were copied to. */
  keptIn?: string;
}

/**
 * What was done to a copy of `baseline`, as a patch: tracked changes, and the new files that the
 * agent meant to leave. Paths in `foreign` count as unchanged.
 */
export async function capturePatch(
  repository: Repository,
  baseline: string,
  folder: string,
  foreign: string[],
): Promise<Capture> {
  const work = await readWork(repository, baseline, folder, foreign);
  const reasons = await findOutput(work);
  const remaining = (): string[] => work.newFiles.filter((path) => !reasons.has(path));
  for (const path of await findIgnored(work, remaining()))
    reasons.set(path, 'ignored by the repository');
  const moved = await findMoved(work, reasons);
  for (const path of moved) reasons.delete(path);
  const start = await addFiles(work, work.trackedTree, [...moved]);
  const created = remaining().filter((path) => !moved.has(path));
  const { patch, tree, oversized } = await fitPatch(work, start, created);
  for (const path of oversized) reasons.set(path, `past the ${MAX_PATCH_MB} MB limit of a patch`);
  const stored = new Set((await repository.list(tree)).map(({ path }) => path));
  for (const path of remaining().filter((path) => !stored.has(path)))
    reasons.set(path, 'git does not allow its name');
  for (const path of work.unusable) reasons.set(path, findPathProblem(path) ?? '');
  const others = [...work.entries.map(({ path }) => path), ...foreign, ...remaining()];
  return { patch, oversized, leftOut: listLeftOut(reasons, others) };
}

/**
 * The new files that are deleted files of the baseline in another place. A deleted file accounts
 * for one, so that the copies that a build made of it are still left out.
 */
async function findMoved(work: Work, reasons: Reasons): Promise<Set<string>> {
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
