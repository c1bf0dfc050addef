import { chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { write } from './repo.ts';

/** Writes files that can be run. */
export function writePrograms(folder, programs) {
  write(folder, programs);
  for (const path of Object.keys(programs)) chmodSync(join(folder, path), 0o755);
}

/** Makes symbolic links, each to a target as it is written. */
export function writeLinks(folder, links) {
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    symlinkSync(target, join(folder, path));
  }
}
