import { createHash, type Hash } from 'node:crypto';
import {
  closeSync,
  lstatSync,
  openSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  readSync,
  type Stats,
  statSync,
} from 'node:fs';
import { quickHash } from './digest.ts';
import type { Memo } from './memo.ts';

/** git rewrites its index on a mere `git status`, which is no edit. */
const VOLATILE = '/.git/index';

const GIT_FOLDER = /\/\.git(\/|$)/;

const LARGEST_TEXT = 2 ** 26;

const chunk = Buffer.allocUnsafe(1 << 20);

type Visitor = (name: string, stats: Stats) => void;

/**
 * The SHA-256 of a file or a folder: names, contents, links and executable bits. Undefined if there
 * is none. As in git's index, contents are read again only when a size or a change time has moved.
 */
export function digestPath(path: string, memo: Memo): string | undefined {
  const top = statSync(path, { throwIfNoEntry: false });
  if (!top) return undefined;
  const stamps = [path];
  walk(path, '', top, (name, stats) => stamps.push(`${name} ${stampOf(stats)}`));
  const question = `digest ${quickHash(stamps.join('\n'))}`;
  return memo.get<string>(question) ?? memo.set(question, digestContent(path, top, false));
}

/** A write moves a file's change time, and a new or lost name its folder's. No tool sets it back. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.size} ${stats.ctimeMs} ${stats.ino}` : 'absent';
}

/**
 * As `digestPath`, but the same on every clone of the files: it leaves out .git, and takes CRLF in
 * text for LF. The two digests are equal where there is neither.
 */
export function digestPortably(path: string, memo: Memo): string | undefined {
  const exact = digestPath(path, memo);
  if (!exact) return undefined;
  const question = `portable digest ${exact}`;
  return (
    memo.get<string>(question) ?? memo.set(question, digestContent(path, statSync(path), true))
  );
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

function digestContent(root: string, top: Stats, isPortable: boolean): string {
  const hash = createHash('sha256');
  walk(root, '', top, (name, stats) => {
    if (isPortable && GIT_FOLDER.test(name)) return;
    if (stats.isSymbolicLink()) hash.update(`link ${name}\0${readlinkSync(root + name)}\0`);
    if (!stats.isFile()) return;
    const text = isPortable ? readWithLineFeeds(root + name, stats) : undefined;
    const kind = stats.mode & 0o100 ? 'program' : 'file';
    hash.update(`${kind} ${name}\0${text?.length ?? stats.size}\0`);
    if (text) hash.update(text);
    else hashFile(hash, root + name);
  });
  return hash.digest('hex');
}

/** Undefined unless the file is text. */
function readWithLineFeeds(path: string, { size }: Stats): Buffer | undefined {
  if (size > LARGEST_TEXT) return undefined;
  const content = readFileSync(path);
  if (content.includes(0)) return undefined;
  return Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
}

function hashFile(hash: Hash, path: string): void {
  const file = openSync(path, 'r');
  for (let size = readSync(file, chunk); size > 0; size = readSync(file, chunk)) {
    hash.update(chunk.subarray(0, size));
  }
  closeSync(file);
}
