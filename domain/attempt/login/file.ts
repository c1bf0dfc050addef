import type { LoginFile } from '../../../adapters/agents/login.ts';
import { type ChosenLogin, environmentOf, type LoginSettings } from './chosen.ts';
import { locateLogin, readLogin } from './saved.ts';

/** The login that the user has saved in a file. */
export function chooseFile(settings: LoginSettings, file: LoginFile): ChosenLogin {
  const saved = locateLogin(file, environmentOf(settings));
  const login = readLogin(saved);
  if (!login) return { variables: [], problem: describeMissing(file, saved.source) };
  // The copy lies at the tool's usual place, so the tool must not be told of another.
  const withheld = [file.moved.variable];
  return { variables: [], withheld, file: saved, isSubscription: !file.isMetered?.(login) };
}

export function isInKeychain({ keychainRemedy }: LoginFile): boolean {
  return process.platform === 'darwin' && keychainRemedy !== undefined;
}

function describeMissing(file: LoginFile, source: string): string {
  if (isInKeychain(file))
    return `share_login cannot read the macOS Keychain. ${file.keychainRemedy}`;
  const wanted = file.entry ? `login "${file.entry}"` : 'login';
  return `there is no ${wanted} in ${source}. ${file.remedy ?? 'Log in with the tool first.'}`;
}
