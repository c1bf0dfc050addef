import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fstatSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';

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
  return unlessAbsent(() => readFileSync(path, AS_TEXT));
}

export function readBytes(path: string): Buffer | undefined {
  return unlessAbsent(() => readFileSync(path));
}

/** A file's first and last `length` bytes, or all of it in one piece if there is no more. */
export function readEnds(path: string, length: number): Buffer[] | undefined {
  return unlessAbsent(() => {
    const file = openSync(path, 'r');
    try {
      const { size } = fstatSync(file);
      if (size <= 2 * length) return [readAt(file, 0, size)];
      return [readAt(file, 0, length), readAt(file, size - length, length)];
    } finally {
      closeSync(file);
    }
  });
}

function readAt(file: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(file, buffer, 0, length, position));
}

export function listFolder(path: string): string[] {
  return unlessAbsent(() => readdirSync(path)) ?? [];
}

/** Replaces a file in one step: a reader sees the old content or the new, never a part. */
export function writeAtomic(path: string, content: Content): void {
  withDraft(path, (draft) => {
    writeFileSync(draft, content);
    renameSync(draft, path);
  });
}

export function holds(path: string, bytes: Buffer): boolean {
  return readBytes(path)?.equals(bytes) ?? false;
}

export function writeIfChanged(path: string, content: Buffer | string): void {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  if (!holds(path, bytes)) writeAtomic(path, bytes);
}

/**
 * Creates a whole file, unless it exists. Of any number of racing writers exactly one gets `true`.
 */
export function writeOnce(path: string, content: Content, { flush } = { flush: true }): boolean {
  try {
    withDraft(path, (draft) => {
      writeFileSync(draft, content, { flush });
      linkSync(draft, path);
      unlinkSync(draft);
    });
    return true;
  } catch (error) {
    if (hasCode(error, 'EEXIST')) return false;
    throw error;
  }
}

/** `write` must leave no draft behind, unless it fails. */
function withDraft(path: string, write: (draft: string) => void): void {
  const draft = `${dirname(path)}/.${randomUUID()}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    write(draft);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** The one form of every JSON file that people read. */
export function toJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
