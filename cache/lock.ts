import { rmSync, statSync, utimes } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { quickHash } from './digest.ts';
import { hasCode, listFolder, readText, writeOnce } from './files.ts';

const HEARTBEAT_MS = 10_000;
const POLL_MS = 100;

export type Release = () => void;

/** Takes a lock unless a living process holds it. A dead owner's lock is taken over at once. */
export function tryLock(path: string): Release | undefined {
  const owner = readText(path);
  if (owner !== undefined && !isAlive(owner, path)) breakLock(path, owner);
  if (!writeOnce(path, describe(process.pid), { flush: false })) return undefined;
  const heartbeat = setInterval(
    () => utimes(path, new Date(), new Date(), () => {}),
    HEARTBEAT_MS,
  ).unref();
  return () => {
    clearInterval(heartbeat);
    rmSync(path, { force: true });
  };
}

export async function waitForLock(path: string, signal?: AbortSignal): Promise<Release> {
  let release = tryLock(path);
  while (!release) {
    await sleep(POLL_MS, undefined, { signal });
    release = tryLock(path);
  }
  return release;
}

export async function withLock<Value>(
  path: string,
  work: () => Promise<Value>,
  signal?: AbortSignal,
): Promise<Value> {
  const release = await waitForLock(path, signal);
  try {
    return await work();
  } finally {
    release();
  }
}

export function isLocked(path: string): boolean {
  const owner = readText(path);
  return owner !== undefined && isAlive(owner, path);
}

export function hasLiveLock(folder: string): boolean {
  return listFolder(folder).some((name) => isLocked(join(folder, name)));
}

/**
 * Breaking is itself locked, so that a slow breaker cannot remove the lock that a quicker one has
 * just taken.
 */
function breakLock(path: string, deadOwner: string): void {
  const release = tryLock(`${path}.${quickHash(deadOwner)}`);
  if (!release) return;
  if (readText(path) === deadOwner) rmSync(path, { force: true });
  release();
}

/** Linux's start time tells a process from a later one with the same id. A zombie has none. */
function describe(pid: number): string {
  const fields = readText(`/proc/${pid}/stat`)?.split(') ').at(-1)?.split(' ') ?? [];
  const started = fields[0] === 'Z' ? 'ended' : (fields[19] ?? '');
  return `${hostname()} ${pid} ${started}`;
}

function isAlive(owner: string, path: string): boolean {
  const [host, pid] = owner.split(' ');
  if (host !== hostname()) return hasHeartbeat(path);
  try {
    process.kill(Number(pid), 0);
    return describe(Number(pid)) === owner;
  } catch (error) {
    return hasCode(error, 'EPERM');
  }
}

function hasHeartbeat(path: string): boolean {
  const touched = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return Date.now() - touched < 6 * HEARTBEAT_MS;
}
