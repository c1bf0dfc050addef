import { cpSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Capture } from '../../adapters/git/capture.ts';
import { withScratch } from '../../adapters/system/folders.ts';
import { type Bench, setAside } from '../bench/bench.ts';

const MAX_KEPT_BYTES = 2 ** 30;

/** Copies the files that did not fit in the patch from `folder` to where git does not see them. */
export async function keepOversized(
  bench: Bench,
  folder: string,
  capture: Capture,
): Promise<Capture> {
  const paths = withinBound(folder, capture.oversized ?? []);
  if (paths.length === 0) return capture;
  const copy = async (scratch: string): Promise<string> => {
    const target = join(scratch, 'oversized');
    for (const path of paths)
      cpSync(join(folder, path), join(target, path), { verbatimSymlinks: true });
    return setAside(bench, target);
  };
  // A full disk may cost us these files, but must not cost us the attempt.
  const keptIn = await withScratch(copy, bench.artifacts).catch(() => undefined);
  return { ...capture, keptIn };
}

function withinBound(folder: string, paths: string[]): string[] {
  let room = MAX_KEPT_BYTES;
  return paths.filter((path) => {
    const { size } = lstatSync(join(folder, path));
    if (size > room) return false;
    room -= size;
    return true;
  });
}
