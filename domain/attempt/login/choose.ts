import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Login, LoginFile } from '../../../adapters/agents/login.ts';
import { type ChosenLogin, isNamedBy, type LoginSettings } from './chosen.ts';
import { chooseGateway } from './gateway.ts';

/**
 * Exactly one login is handed over, so that the plan can say whether it is metered. What the
 * candidate names comes before what is only in the environment.
 */
export function chooseLogin(settings: LoginSettings, login: Login | undefined): ChosenLogin {
  if (!login) return { variables: [], baseUrl: settings.baseUrl };
  if (settings.shareLogin) return { ...chooseFile(login.file), baseUrl: settings.baseUrl };
  return chooseGateway(settings, login) ?? chooseVariable(settings, login);
}

function chooseFile({ path }: LoginFile): ChosenLogin {
  if (existsSync(join(homedir(), path))) return { variables: [], file: path, isSubscription: true };
  return {
    variables: [],
    problem: `share_login is set, but there is no ~/${path}. Log in with the tool first.`,
  };
}

function chooseVariable(settings: LoginSettings, login: Login): ChosenLogin {
  const known = [...login.keys, ...login.subscriptions];
  const variable =
    known.find((name) => isNamedBy(settings, name)) ?? known.find((name) => process.env[name]);
  if (variable)
    return { variables: [variable], isSubscription: login.subscriptions.includes(variable) };
  if (known.length === 0) return { variables: [] };
  return {
    variables: [],
    problem: `there is no login. Set ${known.join(' or ')}, or share_login: true.`,
  };
}
