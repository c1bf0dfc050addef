import { join } from 'node:path';
import { findIgnored } from './capture/ignored.ts';
import { fitPatch } from './capture/limit.ts';
import { findOutput } from './capture/output.ts';
import { readWork } from './capture/work.ts';
import type { Repository } from './repository.ts';

export interface Capture {
  patch: Buffer;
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
  gitFolder = join(folder, '.git'),
): Promise<Capture> {
  const work = await readWork(repository, baseline, folder, foreign);
  const reasons = await findOutput(work);
  const remaining = (): string[] => work.newFiles.filter((path) => !reasons.has(path));
  for (const path of await findIgnored(work, remaining(), gitFolder))
    reasons.set(path, 'ignored by the repository');
  return fitPatch(work, remaining());
}
