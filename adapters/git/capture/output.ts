import { closeSync, lstatSync, openSync, readSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  COVERAGE_FILE,
  INSTALL_RECORD,
  OUTPUT_FILE,
  OUTPUT_KINDS,
  type OutputKind,
  PROGRAM_START,
} from '../../ecosystems/generated.ts';
import { isGeneratedName } from '../../ecosystems/index.ts';
import { isCodeFile } from '../../syntax/languages.ts';
import { readUntrusted } from '../../system/folders.ts';
import { findNamed } from './named.ts';
import { readText, sortOf, type Work } from './work.ts';

/** Why each file is left out, by path. */
export type Reasons = Map<string, string>;

interface MarkedFolder {
  /** Empty for the top folder, and otherwise with a "/" at its end. */
  prefix: string;
  kind: OutputKind;
}

/** The new files that tools wrote. */
export async function findOutput(work: Work): Promise<Reasons> {
  const installed = readInstalled(work);
  const reasons: Reasons = new Map();
  for (const folder of findMarkedFolders(work.newFiles.filter((path) => !hasGeneratedName(path)))) {
    for (const path of outputIn(work, folder, installed))
      if (!reasons.has(path)) reasons.set(path, folder.kind.reason);
  }
  const certain: Reasons = new Map();
  const trackedSorts = new Set(work.entries.map(({ path }) => sortOf(path)));
  for (const path of work.newFiles) {
    // Some projects keep their own source in a folder such as node_modules.
    if (hasGeneratedName(path) && trackedSorts.has(sortOf(path))) continue;
    const reason = installed.has(path) ? 'installed packages' : reasonOfFile(work, path);
    if (reason) certain.set(path, reason);
  }
  const kept = work.newFiles.filter((path) => !reasons.has(path) && !certain.has(path));
  const doubtful = [...reasons.keys()].filter((path) => !certain.has(path));
  for (const path of await findNamed(work, kept, doubtful)) reasons.delete(path);
  return new Map([...certain, ...reasons]);
}

/** Outermost first. */
function findMarkedFolders(paths: string[]): MarkedFolder[] {
  const folders = OUTPUT_KINDS.flatMap((kind) => {
    const marker = new RegExp(`(?<=^|/)(?:${kind.marker.source})`);
    const prefixes = paths.flatMap((path) => {
      const start = path.search(marker);
      return start < 0 ? [] : [path.slice(0, start)];
    });
    return [...new Set(prefixes)].map((prefix) => ({ prefix, kind }));
  });
  return folders.sort((one, other) => one.prefix.length - other.prefix.length);
}

/** All of the folder, unless it holds tracked files or source that the tool did not write. */
function outputIn(work: Work, folder: MarkedFolder, installed: Set<string>): string[] {
  const { prefix, kind } = folder;
  const files = work.newFiles.filter((path) => path.startsWith(prefix));
  const isWritten = writtenMatcher(work, folder);
  const isTracked = prefix === '' || work.trackedFolders.has(prefix.slice(0, -1));
  // A tool that is run in a folder of source leaves its project file there.
  const isProject = files.includes(`${prefix}CMakeLists.txt`);
  if (isTracked || isProject) return files.filter(isWritten);

  const isRecorded = files.some(
    (path) => INSTALL_RECORD.test(path) && isWritten(path) && readText(work, path) !== '',
  );
  if (kind.writesSource && !isRecorded) return files;
  const others = files.filter((path) => !isWritten(path) && !installed.has(path));
  return others.some(isCodeFile) ? files.filter(isWritten) : files;
}

function writtenMatcher(work: Work, { prefix, kind }: MarkedFolder): (path: string) => boolean {
  return (path) => {
    const relative = path.slice(prefix.length);
    if (relative.search(kind.marker) === 0) return true;
    const [first] = relative.split('/');
    return !work.trackedFolders.has(prefix + first) && (kind.writes?.test(relative) ?? false);
  };
}

function readInstalled(work: Work): Set<string> {
  const records = work.newFiles.filter((path) => INSTALL_RECORD.test(path));
  const paths = records.flatMap((record) => {
    const lines = (readUntrusted(join(work.folder, record)) ?? '').split('\n');
    return lines.map((line) => posix.join(record, '../..', line.split(',')[0] ?? ''));
  });
  return new Set(paths);
}

function hasGeneratedName(path: string): boolean {
  return path.split('/').some(isGeneratedName);
}

function reasonOfFile(work: Work, path: string): string | undefined {
  if (hasGeneratedName(path)) return 'installed packages';
  if (COVERAGE_FILE.test(path)) return 'coverage output';
  return OUTPUT_FILE.test(path) || isProgram(join(work.folder, path)) ? 'build output' : undefined;
}

function isProgram(path: string): boolean {
  if (isCodeFile(path) || !lstatSync(path).isFile()) return false;
  const start = Buffer.alloc(4);
  const file = openSync(path, 'r');
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return PROGRAM_START.test(start.toString('hex'));
}
