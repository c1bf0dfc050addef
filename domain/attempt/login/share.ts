import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isWritable } from '../../../adapters/system/folders.ts';
import { type Release, tryLock } from '../../../cache/lock.ts';
import type { Secrets } from '../../evidence/secrets.ts';
import { LoginCopy } from './copy.ts';
import { expiryOf, refreshTokenOf } from './renewal.ts';
import { readLogin, type SavedLogin } from './saved.ts';

const SYNC_MS = 100;

/** Claude Code and Codex renew a token this long before it expires. */
const EARLY_RENEWAL_MS = 5 * 60_000;

/** With a timeout of hours, looking further ahead would have every drive run alone. */
const FURTHEST_AHEAD_MS = 30 * 60_000;

export interface SharedLogin {
  /** Passes on renewed tokens, and adds them to the secrets. It also happens by itself. */
  sync(): void;
  close(): void;
}

interface Sharing {
  /** That of the agent's workspace. */
  folder: string;
  timeoutMs: number;
  secrets: Secrets;
  signal: AbortSignal;
}

/**
 * Gives an agent a copy of the user's login, and keeps the two alike until it is closed. Two agents
 * must not use the same refresh token. So while the login may expire during a drive, one drive
 * runs, and the others wait here until it has renewed the login or ended.
 */
export async function shareLogin(saved: SavedLogin, sharing: Sharing): Promise<SharedLogin> {
  const { folder, timeoutMs, secrets, signal } = sharing;
  const mayExpire = (): boolean => expiresWithin(saved, Math.min(timeoutMs, FURTHEST_AHEAD_MS));
  let release = await lockWhile(saved, mayExpire, signal);
  const copy = LoginCopy.create(folder, saved);
  let masked = 0;

  const unlock = (): void => {
    release?.();
    release = undefined;
  };
  const sync = (): void => {
    copy?.sync();
    if (copy && copy.tokens.length > masked) secrets.add(copy.tokens);
    masked = copy?.tokens.length ?? 0;
    if (release && !mayExpire()) unlock();
  };
  const timer = setInterval(sync, SYNC_MS).unref();
  sync();
  return {
    sync,
    close() {
      clearInterval(timer);
      sync();
      unlock();
    },
  };
}

function expiresWithin(saved: SavedLogin, periodMs: number): boolean {
  const { renewal } = saved;
  const login = renewal && readLogin(saved);
  if (!login || !refreshTokenOf(login, renewal)) return false;
  return expiryOf(login, renewal) < Date.now() + periodMs + EARLY_RENEWAL_MS;
}

/** The lock lies beside the login, so that it holds for every bench. */
async function lockWhile(
  { source }: SavedLogin,
  isNeeded: () => boolean,
  signal: AbortSignal,
): Promise<Release | undefined> {
  while (!signal.aborted && isNeeded()) {
    const file = realpathSync(source);
    if (!isWritable(dirname(file))) return undefined;
    const release = tryLock(`${file}.bakeoff-lock`);
    if (release) return release;
    await sleep(SYNC_MS);
  }
  return undefined;
}
