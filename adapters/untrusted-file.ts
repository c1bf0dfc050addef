import { lstatSync, readFileSync } from 'node:fs';

/** Reads a file that an agent may have written. A link, a pipe or an oversized file counts as no file. */
export function readUntrusted(path: string, maxBytes = 2 ** 26): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
}
