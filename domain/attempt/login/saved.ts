import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { LoginContent, LoginFile } from '../../../adapters/agents/login.ts';
import type { Environment } from '../../../adapters/system/process.ts';
import { parseJsonLine } from '../../../adapters/text/lines.ts';
import { readText, toJson } from '../../../cache/files.ts';
import { writePrivate } from './private-file.ts';

const TOKEN_FIELD = /(key|token|secret|access|refresh)$/i;
const TOKEN_LOOK = /[\w.+/=-]{24,}/g;

/** A login file of the user's, of which an agent gets a copy. */
export interface SavedLogin extends Pick<LoginFile, 'path' | 'entry' | 'renewal'> {
  /** Where it is on this machine. */
  source: string;
}

export function locateLogin(file: LoginFile, env: Environment): SavedLogin {
  const { path, moved, entry, renewal } = file;
  const folder = env[moved.variable];
  const source = folder ? resolve(folder, moved.path) : join(homedir(), path);
  return { source, path, entry, renewal };
}

/** Undefined if the user is not logged in. */
export function readLogin(saved: SavedLogin): LoginContent | undefined {
  return loginIn(readText(saved.source), saved);
}

/** Replaces the user's login, and keeps the others in its file. The file may be a link. */
export function writeLogin(login: LoginContent, { source, entry }: SavedLogin): void {
  const whole = parseJsonLine<LoginContent>(readText(source) ?? '');
  const content = entry === undefined ? login : { ...whole, [entry]: login };
  writePrivate(realpathSync(source), toJson(content));
}

/** The login in the text of a login file. */
export function loginIn(text: string | undefined, { entry }: SavedLogin): LoginContent | undefined {
  const whole = parseJsonLine<LoginContent>(text ?? '');
  const login = entry === undefined ? whole : whole?.[entry];
  return login && typeof login === 'object' ? (login as LoginContent) : undefined;
}

/** The text of a login file that holds this login and no other. */
export function textOfLogin(login: LoginContent, { entry }: SavedLogin): string {
  return JSON.stringify(entry === undefined ? login : { [entry]: login });
}

/** The secrets in a login, by the names of its fields and by their look. */
export function tokensIn(login: object | undefined): string[] {
  return Object.entries(login ?? {}).flatMap(([field, value]: [string, unknown]) => {
    if (value && typeof value === 'object') return tokensIn(value);
    if (typeof value !== 'string' || value.startsWith('https://')) return [];
    const isOneToken = TOKEN_FIELD.test(field) && !value.includes('\n');
    return isOneToken ? [value] : (value.match(TOKEN_LOOK) ?? []);
  });
}
