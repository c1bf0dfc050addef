import type { Login, LoginFile } from '../../../adapters/agents/login.ts';
import { type ChosenLogin, environmentOf, isNamedBy, type LoginSettings } from './chosen.ts';
import { chooseGateway } from './gateway.ts';
import { locateLogin, readLogin } from './saved.ts';

/**
 * Exactly one login is handed over, so that the plan can say whether it is metered. What the
 * candidate names comes before what is only in the environment.
 */
export function chooseLogin(settings: LoginSettings, login: Login | undefined): ChosenLogin {
  if (!login) return { variables: [], baseUrl: settings.baseUrl };
  if (settings.shareLogin)
    return { ...chooseFile(settings, login.file), baseUrl: settings.baseUrl };
  return chooseGateway(settings, login) ?? chooseVariable(settings, login);
}

function chooseFile(settings: LoginSettings, file: LoginFile): ChosenLogin {
  const saved = locateLogin(file, environmentOf(settings));
  // The copy lies at the tool's usual place.
  const withheld = [file.moved.variable];
  const login = readLogin(saved);
  if (login)
    return { variables: [], withheld, file: saved, isSubscription: !file.isMetered?.(login) };
  const wanted = file.entry ? `login "${file.entry}"` : 'login';
  const problem = isInKeychain(file)
    ? `share_login cannot read the macOS Keychain. ${file.keychainRemedy}`
    : `share_login is set, but ${saved.source} has no ${wanted}. Log in with the tool first.`;
  return { variables: [], problem };
}

function isInKeychain({ keychainRemedy }: LoginFile): boolean {
  return process.platform === 'darwin' && keychainRemedy !== undefined;
}

function chooseVariable(settings: LoginSettings, login: Login): ChosenLogin {
  const known = [...login.keys, ...login.subscriptions];
  const variable =
    known.find((name) => isNamedBy(settings, name)) ?? known.find((name) => process.env[name]);
  if (variable)
    return { variables: [variable], isSubscription: login.subscriptions.includes(variable) };
  if (known.length === 0) return { variables: [] };
  const orFile = isInKeychain(login.file) ? '' : ', or share_login: true';
  return { variables: [], problem: `there is no login. Set ${known.join(' or ')}${orFile}.` };
}
