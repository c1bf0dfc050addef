import type { Login } from '../../../adapters/agents/login.ts';
import { type ChosenLogin, isNamedBy, type LoginSettings } from './chosen.ts';
import { chooseCloud } from './cloud.ts';
import { chooseFile, isInKeychain } from './file.ts';
import { chooseGateway } from './gateway.ts';

/**
 * Exactly one login is handed over, so that the plan can say whether it is metered. What the
 * candidate names comes before what is only in the environment.
 */
export function chooseLogin(settings: LoginSettings, login: Login | undefined): ChosenLogin {
  if (!login) return { variables: [], baseUrl: settings.baseUrl };
  if (settings.shareLogin)
    return { ...chooseFile(settings, login.file), baseUrl: settings.baseUrl };
  return (
    chooseCloud(settings, login) ??
    chooseGateway(settings, login) ??
    chooseVariable(settings, login)
  );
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
