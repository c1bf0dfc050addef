import { type Cloud, isOn, type Login, type LoginFile } from '../../../adapters/agents/login.ts';
import { type ChosenLogin, environmentOf, isNamedBy, type LoginSettings } from './chosen.ts';
import { addressProblem, chooseGateway } from './gateway.ts';
import { locateLogin, readLogin } from './saved.ts';

/**
 * Exactly one login is handed over, so that the plan can say whether it is metered. What the
 * candidate names comes before what is only in the environment.
 */
export function chooseLogin(settings: LoginSettings, login: Login | undefined): ChosenLogin {
  if (!login) return { variables: [], baseUrl: settings.baseUrl };
  if (settings.shareLogin && !login.file)
    return { variables: [], problem: 'this agent has no login to share. Remove share_login.' };
  if (settings.shareLogin && login.file)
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
  const orFile = !login.file || isInKeychain(login.file) ? '' : ', or share_login: true';
  return { variables: [], problem: `there is no login. Set ${known.join(' or ')}${orFile}.` };
}

/** The login for a cloud that is turned on, unless the candidate asks for something else. */
function chooseCloud(settings: LoginSettings, login: Login): ChosenLogin | undefined {
  const env = environmentOf(settings);
  const turnedOn = (login.clouds ?? []).filter(({ variable }) => isOn(env[variable]));
  const named = turnedOn.find(({ variable }) => isNamedBy(settings, variable));
  const cloud = named ?? (namesAnotherLogin(settings, login) ? undefined : turnedOn[0]);
  return cloud && loginFor(cloud, settings);
}

function namesAnotherLogin(settings: LoginSettings, login: Login): boolean {
  const variables = [...login.keys, ...login.subscriptions, login.gateway?.address ?? []].flat();
  return settings.baseUrl !== undefined || variables.some((name) => isNamedBy(settings, name));
}

function loginFor(cloud: Cloud, settings: LoginSettings): ChosenLogin {
  const env = environmentOf(settings);
  const { variables, hosts, loginHosts = [], file, problem } = cloud.needs(env);
  const address = settings.baseUrl ?? env[cloud.address];
  const names = [cloud.variable, ...variables, ...(settings.baseUrl ? [] : [cloud.address])];
  const saved = file && chooseFile(settings, file);
  return {
    ...saved,
    variables: names.filter((name) => process.env[name]),
    values: settings.baseUrl ? { [cloud.address]: settings.baseUrl } : undefined,
    hosts: [...(address ? [address] : hosts), ...loginHosts],
    isSubscription: false,
    problem: problem ?? addressProblem(cloud.address, address) ?? saved?.problem,
  };
}

/** The login that the user has saved in a file. */
function chooseFile(settings: LoginSettings, file: LoginFile): ChosenLogin {
  const saved = locateLogin(file, environmentOf(settings));
  const login = readLogin(saved);
  if (!login) return { variables: [], problem: describeMissing(file, saved.source) };
  // The copy lies at the tool's usual place, so the tool must not be told of another.
  const withheld = [file.moved.variable];
  return { variables: [], withheld, file: saved, isSubscription: !file.isMetered?.(login) };
}

function isInKeychain({ keychainRemedy }: LoginFile): boolean {
  return process.platform === 'darwin' && keychainRemedy !== undefined;
}

function describeMissing(file: LoginFile, source: string): string {
  if (isInKeychain(file))
    return `share_login cannot read the macOS Keychain. ${file.keychainRemedy}`;
  const wanted = file.entry ? `login "${file.entry}"` : 'login';
  return `there is no ${wanted} in ${source}. ${file.remedy ?? 'Log in with the tool first.'}`;
}
