import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * A virtualenv's scripts name its own absolute path. Rewrites those in `folder` for a new place.
 */
export function relocateVirtualenvs(folder: string, from: string, to: string): void {
  const names = readdirSync(folder).filter((name) => existsSync(join(folder, name, 'pyvenv.cfg')));
  for (const name of names)
    rewriteScripts(join(folder, name, 'bin'), join(from, name), join(to, name));
}

function rewriteScripts(folder: string, from: string, to: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const content = entry.isFile() ? readFileSync(path) : Buffer.alloc(0);
    if (content.includes(from) && !content.includes(0))
      writeFileSync(path, content.toString().replaceAll(from, to));
  }
}
