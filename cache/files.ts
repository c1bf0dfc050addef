import { randomUUID } from 'node:crypto';
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { noteRead } from './read-log.ts';

// Reads are synchronous on purpose: over thousands of small files, promises cost several times the
// I/O.

/** Given as a string, the encoding makes Node copy its default options on every read. */
const AS_TEXT = { encoding: 'utf8', flag: 'r' } as const;

export type Content = string | Uint8Array;

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

export function unlessAbsent<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'EISDIR')) return undefined;
    throw error;
  }
}

export function readText(path: string): string | undefined {
  noteRead(path);
  return unlessAbsent(() => readFileSync(path, AS_TEXT));
}

export function readBytes(path: string): Buffer | undefined {
  noteRead(path);
  return unlessAbsent(() => readFileSync(path));
}

export function listFolder(path: string): string[] {
  noteRead(path);
  return unlessAbsent(() => readdirSync(path)) ?? [];
}

export function fileExists(path: string): boolean {
  noteRead(path);
  return existsSync(path);
}

/** Replaces a file in one step: a reader sees the old content or the new, never a part. */
export function writeAtomic(path: string, content: Content): void {
  withDraft(path, { content, flush: false }, (draft) => renameSync(draft, path));
}

export function writeIfChanged(path: string, text: string): void {
  if (readText(path) !== text) writeAtomic(path, text);
}

/**
 * Creates a whole file, unless it exists. Of any number of racing writers exactly one gets `true`.
 */
export function writeOnce(path: string, content: Content, { flush } = { flush: true }): boolean {
  try {
    withDraft(path, { content, flush }, (draft) => {
      linkSync(draft, path);
      unlinkSync(draft);
    });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

/** `publish` must leave no draft behind. */
function withDraft(
  path: string,
  file: { content: Content; flush: boolean },
  publish: (draft: string) => void,
): void {
  const draft = join(dirname(path), `.${randomUUID()}.tmp`);
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(draft, file.content, { flush: file.flush });
    publish(draft);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The one form of every JSON file that people read. */
export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
