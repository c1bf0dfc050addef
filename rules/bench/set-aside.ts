import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Bench, shownPath } from './bench.ts';

/** Moves something that a person may have written out of the way, and says where it went. */
export function setAside(bench: Bench, path: string): string {
  const folder = join(bench.artifacts, 'set-aside');
  let number = 1;
  while (existsSync(join(folder, `${number}-${basename(path)}`))) number += 1;
  const target = join(folder, `${number}-${basename(path)}`);
  mkdirSync(folder, { recursive: true });
  renameSync(path, target);
  return shownPath(bench, target);
}
