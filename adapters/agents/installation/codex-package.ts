import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

const MANIFEST = 'codex-package.json';
const BESIDE_BINARY = ['codex-code-mode-host', 'codex-resources'];
const BESIDE_MANIFEST = [MANIFEST, 'codex-path', 'codex-resources'];

/** What Codex's own installer unpacks with this binary, which lies in the package's bin/. */
export function findCodexParts(binary: string): string[] {
  const bin = dirname(binary);
  const root = dirname(bin);
  const packaged = existsSync(join(root, MANIFEST)) ? BESIDE_MANIFEST : [];
  const parts = [
    ...BESIDE_BINARY.map((name) => join(bin, name)),
    ...packaged.map((name) => join(root, name)),
  ];
  return parts.filter((path) => existsSync(path));
}
