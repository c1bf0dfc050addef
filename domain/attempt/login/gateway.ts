import type { GatewayLogin, Login } from '../../../adapters/agents/login.ts';
import { type ChosenLogin, environmentOf, isNamedBy, type LoginSettings } from './chosen.ts';

/** The login for a server that stands in for the provider, if the drive goes to one. */
export function chooseGateway(settings: LoginSettings, login: Login): ChosenLogin | undefined {
  const { gateway } = login;
  if (settings.baseUrl) return chooseKey(settings, login, settings.baseUrl);
  const baseUrl = gateway && environmentOf(settings)[gateway.address];
  if (!gateway || !baseUrl) return undefined;
  if (!isNamedBy(settings, gateway.address) && isForProvider(settings, login, gateway))
    return undefined;
  const problem = addressProblem(gateway.address, baseUrl);
  if (problem) return { variables: [], problem };
  const chosen = chooseKey(settings, login, baseUrl);
  return { ...chosen, variables: [...chosen.variables, gateway.address] };
}

/**
 * An exported address goes with the keys that are exported beside it. A key that the candidate
 * spells out has nothing to do with it, and nor has a subscription.
 */
function isForProvider(settings: LoginSettings, login: Login, gateway: GatewayLogin): boolean {
  const keys = [gateway.key, ...login.keys];
  if (keys.some((name) => name in settings.setEnv)) return true;
  if (login.subscriptions.some((name) => isNamedBy(settings, name))) return true;
  const isExported = (name: string): boolean => Boolean(process.env[name]);
  return !keys.some(isExported) && login.subscriptions.some(isExported);
}

/** A subscription's token, or a key for another gateway, goes only where the candidate names it. */
function chooseKey(settings: LoginSettings, login: Login, baseUrl: string): ChosenLogin {
  const { gateway, subscriptions } = login;
  const exportedUrl = gateway && process.env[gateway.address];
  const keys = exportedUrl ? [gateway.key, ...login.keys] : login.keys;
  const named = [...keys, ...subscriptions].find((name) => isNamedBy(settings, name));
  const isElsewhere = exportedUrl && originOf(exportedUrl) !== originOf(baseUrl);
  const variable = named ?? (isElsewhere ? undefined : keys.find((name) => process.env[name]));
  const extras = exportedUrl && !isElsewhere ? (gateway.extras ?? []) : [];
  const [placeholder] = login.keys;
  return {
    baseUrl,
    variables: [...(variable ? [variable] : []), ...extras.filter((name) => process.env[name])],
    isSubscription: variable !== undefined && subscriptions.includes(variable),
    // A local server wants no key, but the tools will not start without one.
    values: !variable && placeholder ? { [placeholder]: 'unused' } : undefined,
  };
}

export function addressProblem(variable: string, url: string | undefined): string | undefined {
  if (!url || originOf(url)) return undefined;
  return `${variable} is not an http or https URL. Correct it.`;
}

function originOf(url: string): string | undefined {
  return /^https?:/i.test(url) && URL.canParse(url) ? new URL(url).origin : undefined;
}
