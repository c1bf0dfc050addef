import { createHash } from 'node:crypto';
import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  type Stats,
  statSync,
} from 'node:fs';
import { quickHash } from './digest.ts';
import type { Memo } from './memo.ts';
import { noteDigest } from './read-log.ts';

/** git rewrites its index on a mere `git status`, which is no edit. */
const VOLATILE = '/.git/index';

const chunk = Buffer.allocUnsafe(1 << 20);

type Visitor = (name: string, stats: Stats) => void;

/**
 * The SHA-256 of a file or a folder: names, contents, links and executable bits. Undefined if there
 * is none. As in git's index, contents are read again only when a size or a change time has moved.
 */
export function digestPath(path: string, memo: Memo): string | undefined {
  const digest = readDigest(path, memo);
  noteDigest(path, digest);
  return digest;
}

function readDigest(path: string, memo: Memo): string | undefined {
  const top = statSync(path, { throwIfNoEntry: false });
  if (!top) return undefined;
  const stamps = [path];
  walk(path, '', top, (name, stats) =>
    stamps.push(`${name} ${stats.size} ${stats.ctimeMs} ${stats.ino}`),
  );
  const question = `digest ${quickHash(stamps.join('\n'))}`;
  return memo.get<string>(question) ?? memo.set(question, digestContent(path, top));
}

function walk(root: string, name: string, stats: Stats, visit: Visitor): void {
  if (!stats.isDirectory()) {
    if (name !== VOLATILE) visit(name, stats);
    return;
  }
  for (const child of readdirSync(root + name).sort()) {
    const childName = `${name}/${child}`;
    walk(root, childName, lstatSync(root + childName), visit);
  }
}

function digestContent(root: string, top: Stats): string {
  const hash = createHash('sha256');
  walk(root, '', top, (name, stats) => {
    if (stats.isSymbolicLink()) hash.update(`link ${name}\0${readlinkSync(root + name)}\0`);
    if (!stats.isFile()) return;
    hash.update(`${stats.mode & 0o100 ? 'program' : 'file'} ${name}\0${stats.size}\0`);
    const file = openSync(root + name, 'r');
    for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
      hash.update(chunk.subarray(0, size));
    }
    closeSync(file);
  });
  return hash.digest('hex');
}
