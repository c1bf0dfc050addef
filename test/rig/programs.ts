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

/** Lays out an empty package as Homebrew installs it, and gives its folder. */
export function writeKeg(prefix, name, dependencies = []) {
  const keg = `Cellar/${name}/1.0`;
  const receipt = { runtime_dependencies: dependencies.map((full_name) => ({ full_name })) };
  write(prefix, { [`${keg}/INSTALL_RECEIPT.json`]: JSON.stringify(receipt) });
  writeLinks(prefix, { [`opt/${name}`]: `../${keg}` });
  return join(prefix, keg);
}
