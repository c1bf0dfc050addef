import { join } from 'node:path';
import { findIgnored } from './capture/ignored.ts';
import { findOutput } from './capture/output.ts';
import { patchWith, readWork, sizeOfFile } from './capture/work.ts';
import type { Repository } from './repository.ts';

export const MAX_PATCH_MB = 10;

export type Capture = { patch: Buffer } | { tooLarge: true };

/**
 * What was done to a copy of `baseline`, as a patch: tracked changes, and the new files that the
 * agent meant to leave. Paths in `foreign` count as unchanged.
 */
export async function capturePatch(
  repository: Repository,
  baseline: string,
  folder: string,
  foreign: string[],
  gitFolder = join(folder, '.git'),
): Promise<Capture> {
  const work = await readWork(repository, baseline, folder, foreign);
  const reasons = await findOutput(work);
  const remaining = (): string[] => work.newFiles.filter((path) => !reasons.has(path));
  for (const path of await findIgnored(work, remaining(), gitFolder))
    reasons.set(path, 'ignored by the repository');
  const meant = remaining();
  const growth = meant.reduce((sum, path) => sum + sizeOfFile(work, path), 0);
  if (growth > MAX_PATCH_MB * 2 ** 20) return { tooLarge: true };
  const patch = await patchWith(work, meant);
  return patch.length > MAX_PATCH_MB * 2 ** 20 ? { tooLarge: true } : { patch };
}
