import { statSync } from 'node:fs';

/** All that some work read, in a form that can be checked again without doing the work. */
export class ReadLog {
  /** As in git's index: the size, inode and change time of each file that was read or listed. */
  readonly marks = new Map<string, string>();
  /** The digest of each file or folder that was read whole. Null if it was absent. */
  readonly digests = new Map<string, string | null>();
  /** Answers that did not come from a file, such as a program's version, by name. */
  readonly probes = new Map<string, string>();
}

let current: ReadLog | undefined;

/** Logs the reads of this whole process until `work` ends. */
export async function logReads<Value>(log: ReadLog, work: () => Promise<Value>): Promise<Value> {
  current = log;
  try {
    return await work();
  } finally {
    current = undefined;
  }
}

/** Call it before the read, so that a write which comes in between is never taken as seen. */
export function noteRead(path: string): void {
  if (current && !current.marks.has(path)) current.marks.set(path, readMark(path));
}

export function noteDigest(path: string, digest: string | undefined): void {
  if (current && !current.digests.has(path)) current.digests.set(path, digest ?? null);
}

export function noteProbe(name: string, answer: string): void {
  current?.probes.set(name, answer);
}

/**
 * A write moves a file's change time, and a new or lost name its folder's. No tool sets it back.
 */
export function readMark(path: string): string {
  try {
    const { ctimeMs, size, ino } = statSync(path);
    return `${ctimeMs} ${size} ${ino}`;
  } catch {
    return 'absent';
  }
}
