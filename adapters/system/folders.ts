import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { call, mustCall } from './process.ts';

export const FILE_MODE = '100644';
export const PROGRAM_MODE = '100755';
const LINK_MODE = '120000';

export interface FileContent {
  mode: string;
  content: Buffer;
}

export function isRegularFile({ mode }: { mode: string }): boolean {
  return mode === FILE_MODE || mode === PROGRAM_MODE;
}

/** Changes to a tree, by path. Null deletes. */
export type Edits = Map<string, FileContent | null>;

export function writeFiles(root: string, edits: Edits): void {
  for (const [path, file] of edits) {
    if (!file) continue;
    const target = join(root, path);
    for (const parent of parentsOf(path)) removeUnlessFolder(join(root, parent));
    mkdirSync(dirname(target), { recursive: true });
    removeUnlessFolder(target);
    rmSync(target, { force: true, recursive: true });
    if (file.mode === LINK_MODE) symlinkSync(file.content, target);
    else writeFileSync(target, file.content, { mode: file.mode === PROGRAM_MODE ? 0o755 : 0o644 });
  }
}

/** Removes a file, a link, or the device by which an overlay marks a deleted path. */
function removeUnlessFolder(path: string): void {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (stats && !stats.isDirectory()) unlinkSync(path);
}

/** Leaves room for the folder that it lies in, where a system allows 1,024 bytes. */
const LONGEST_PATH = 768;

/** Why a relative path cannot be worked with, if it cannot. */
export function findPathProblem(path: string): string | undefined {
  if (path.includes('\uFFFD')) return 'its name is not UTF-8';
  return Buffer.byteLength(path) > LONGEST_PATH
    ? `its path is over ${LONGEST_PATH} bytes`
    : undefined;
}

/**
 * Relative paths of the files and links below `root`, less those with a problem. Links are not
 * followed, and `skip` prunes.
 */
export function listFiles(
  root: string,
  skip: (path: string) => boolean = () => false,
  folder = '',
): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = folder + entry.name;
    if (skip(path) || findPathProblem(path)) return [];
    if (entry.isDirectory()) return listFiles(root, skip, `${path}/`);
    return entry.isFile() || entry.isSymbolicLink() ? [path] : [];
  });
}

/** Every folder above a relative path, outermost first. */
export function parentsOf(path: string): string[] {
  const parts = path.split('/').slice(0, -1);
  return parts.map((_, index) => parts.slice(0, index + 1).join('/'));
}

export function isInside(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith('../') && !isAbsolute(way);
}

export function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function sizeOf(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.size ?? 0;
  if ((stats.mode & 0o500) !== 0o500) return 0;
  return readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0);
}

/** Copies a folder's content into another, keeping links, modes and times. */
export async function copyFolder(from: string, to: string): Promise<void> {
  mkdirSync(to, { recursive: true });
  await mustCall('cp', ['-Rfp', '-P', `${from}/.`, to]);
}

/** Works across file systems too. */
export async function moveFolder(from: string, to: string): Promise<void> {
  mkdirSync(dirname(to), { recursive: true });
  await mustCall('mv', [from, to]);
}

/** Go's module cache and an overlay's work folder forbid even their owner to write. */
export async function removeFolder(path: string): Promise<void> {
  await mustCall('sh', [
    '-c',
    'rm -rf "$1" 2>/dev/null || { chmod -R u+rwX "$1"; rm -rf "$1"; }',
    'sh',
    path,
  ]);
}

/**
 * Makes `folder` a real folder, all of which can be read. It touches nothing else, since a file's
 * change time tells whether it was edited.
 */
export async function makeReadable(folder: string): Promise<void> {
  removeUnlessFolder(folder);
  mkdirSync(folder, { recursive: true });
  const repairs = [
    '-type d ! -perm -700 -exec chmod u+rwx {} ;',
    '-type f ! -perm -400 -exec chmod u+r {} ;',
    // git would wait for ever to read it.
    '-type p -name .gitattributes -exec rm {} ;',
  ];
  await call('find', [folder, ...repairs.join(' -o ').split(' ')]);
}

/** Its path holds no link, since tools report real paths and test ids are made from those. */
export function makeScratch(parent = tmpdir()): string {
  mkdirSync(parent, { recursive: true });
  return mkdtempSync(join(realpathSync(parent), 'bakeoff-'));
}

export async function withScratch<Value>(
  work: (folder: string) => Promise<Value>,
  parent?: string,
): Promise<Value> {
  const folder = makeScratch(parent);
  try {
    return await work(folder);
  } finally {
    await removeFolder(folder);
  }
}

/**
 * Reads a file that an agent may have written. A link, a pipe or an oversized file counts as no
 * file.
 */
export function readUntrusted(path: string, maxBytes = 2 ** 26): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size <= maxBytes ? readFileSync(path, 'utf8') : undefined;
}

export function textFile(text: string, mode = FILE_MODE): FileContent {
  return { mode, content: Buffer.from(text) };
}
