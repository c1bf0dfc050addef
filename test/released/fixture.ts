import { cpSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratch } from '../rig/repo.ts';

/** Folders that git would ignore or refuse, with the names that they have in a fixture. */
export const STORED_NAMES = { '.artifacts': 'dot-artifacts', 'tools/.git': 'tools/dot-git' };

export function fixturePath(release, name) {
  return fileURLToPath(new URL(`benches/${release}/${name}`, import.meta.url));
}

/** A copy of the bench that this release wrote. */
export function copyReleasedBench(release) {
  const folder = join(scratch(), 'bench');
  cpSync(fixturePath(release, 'bench'), folder, { recursive: true });
  for (const [name, stored] of Object.entries(STORED_NAMES)) {
    renameSync(join(folder, stored), join(folder, name));
  }
  return folder;
}
