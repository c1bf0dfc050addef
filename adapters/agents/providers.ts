import type { AgentJob, AgentSettings } from './agent.ts';
import type { GatewayLogin, Login } from './login.ts';

/** A maker or seller of models, for the CLIs that take a model as provider/model. */
export interface Provider {
  /** The variable that holds its key. */
  key: string;
  host: string;
  /** Those that a subscription uses as well. */
  subscriptionHosts?: string[];
  gateway?: GatewayLogin;
}

/** For any other provider, the candidate names its key in `env` and its host in `allow_hosts`. */
const PROVIDERS = new Map<string, Provider>([
  [
    'anthropic',
    {
      key: 'ANTHROPIC_API_KEY',
      host: 'api.anthropic.com',
      gateway: { address: 'ANTHROPIC_BASE_URL', key: 'ANTHROPIC_AUTH_TOKEN' },
    },
  ],
  [
    'openai',
    {
      key: 'OPENAI_API_KEY',
      host: 'api.openai.com',
      subscriptionHosts: ['chatgpt.com', 'auth.openai.com'],
      gateway: { address: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' },
    },
  ],
  ['google', { key: 'GEMINI_API_KEY', host: 'generativelanguage.googleapis.com' }],
  ['openrouter', { key: 'OPENROUTER_API_KEY', host: 'openrouter.ai' }],
  ['opencode', { key: 'OPENCODE_API_KEY', host: 'opencode.ai' }],
]);

export interface ModelName {
  /** Empty if the name has none. */
  provider: string;
  /** What the provider calls the model. It may hold more slashes. */
  id: string;
}

export function splitModel(model = ''): ModelName {
  const slash = model.indexOf('/');
  return { provider: model.slice(0, Math.max(slash, 0)), id: model.slice(slash + 1) };
}

export function providerOf(model: string | undefined): Provider | undefined {
  return PROVIDERS.get(splitModel(model).provider);
}

export function modelProblems(agent: string, model: string | undefined): string[] {
  if (splitModel(model).provider) return [];
  return [`${agent} needs a model with its provider. Write it as provider/model.`];
}

export function hostsOf({ model, shareLogin }: AgentSettings): string[] {
  const known = providerOf(model);
  if (!known) return [];
  const more = shareLogin ? (known.subscriptionHosts ?? []) : [];
  return [known.host, ...more].map((host) => `${host}:443`);
}

/** The ways to log in to a model's provider, but for a tool's own file. */
export function keyLoginOf(model: string | undefined): Login {
  const known = providerOf(model);
  return { keys: known ? [known.key] : [], subscriptions: [], gateway: known?.gateway };
}

/** opencode and Pi save their logins alike: an entry for each provider, in one file. */
export const SAVED_ENTRY = {
  renewal: { fields: ['access', 'refresh', 'expires'], refreshToken: 'refresh', expiry: 'expires' },
  isMetered: ({ type }: { type?: unknown }): boolean => type !== 'oauth',
};

/** The variable with the key for a server of the user's own, such as VLLM_API_KEY for vllm/MODEL. */
export function ownKeyOf({ model, env }: AgentJob): string | undefined {
  const name = `${splitModel(model).provider.toUpperCase().replace(/\W/g, '_')}_API_KEY`;
  return env[name] ? name : undefined;
}

/** People write Anthropic's address both with and without the API's version. */
export function withoutVersion(url: string): string {
  return url.replace(/(\/v1)?\/*$/, '');
}
