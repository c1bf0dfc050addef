import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { LoginFile } from '../../../adapters/agents/login.ts';
import type { Environment } from '../../../adapters/process.ts';

/** A login file of the user's, of which an agent gets a copy. */
export interface SavedLogin extends Pick<LoginFile, 'path'> {
  /** Where it is on this machine. */
  source: string;
}

export function locateLogin({ path, moved }: LoginFile, env: Environment): SavedLogin {
  const folder = env[moved.variable];
  return { path, source: folder ? resolve(folder, moved.path) : join(homedir(), path) };
}

export function readTokens({ source }: SavedLogin): string[] {
  return readFileSync(source, 'utf8').match(/[\w.+/=-]{24,}/g) ?? [];
}
