import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

type Roots = Record<'workspace' | 'deps', string>;

/** A virtualenv's scripts name its own absolute path. Remakes those found under `roots` for their new place. */
export function relocate(roots: Roots, from: Roots, to: Roots): void {
  for (const place of ['workspace', 'deps'] as const) {
    const virtualenvs = readdirSync(roots[place]).filter((name) =>
      existsSync(join(roots[place], name, 'pyvenv.cfg')),
    );
    for (const name of virtualenvs) {
      rewriteScripts(
        join(roots[place], name, 'bin'),
        join(from[place], name),
        join(to[place], name),
      );
    }
  }
}

function rewriteScripts(folder: string, from: string, to: string): void {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    const content = entry.isFile() ? readFileSync(path) : Buffer.alloc(0);
    if (content.includes(from) && !content.includes(0))
      writeFileSync(path, content.toString().replaceAll(from, to));
  }
}
