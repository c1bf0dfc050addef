import type { AgentJob, AgentSettings } from '../agent.ts';
import type { GatewayLogin, Login } from '../login.ts';

interface Provider {
  key: string;
  host: string;
  /** Those that a subscription uses as well. */
  subscriptionHosts?: string[];
  gateway?: GatewayLogin;
}

/** For any other provider, the candidate names its key in `env` and its host in `allow_hosts`. */
const PROVIDERS: Record<string, Provider> = {
  anthropic: {
    key: 'ANTHROPIC_API_KEY',
    host: 'api.anthropic.com',
    gateway: { address: 'ANTHROPIC_BASE_URL', key: 'ANTHROPIC_AUTH_TOKEN' },
  },
  openai: {
    key: 'OPENAI_API_KEY',
    host: 'api.openai.com',
    subscriptionHosts: ['chatgpt.com', 'auth.openai.com'],
    gateway: { address: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' },
  },
  google: { key: 'GOOGLE_GENERATIVE_AI_API_KEY', host: 'generativelanguage.googleapis.com' },
  openrouter: { key: 'OPENROUTER_API_KEY', host: 'openrouter.ai' },
  opencode: { key: 'OPENCODE_API_KEY', host: 'opencode.ai' },
};

function providerOf(model: string | undefined): string {
  return model?.split('/')[0] ?? '';
}

export function hostsOf({ model, shareLogin }: AgentSettings): string[] {
  const known = PROVIDERS[providerOf(model)];
  if (!known) return [];
  const more = shareLogin ? (known.subscriptionHosts ?? []) : [];
  return [known.host, ...more].map((host) => `${host}:443`);
}

export function loginOf(model: string | undefined): Login {
  const known = PROVIDERS[providerOf(model)];
  return {
    keys: known ? [known.key] : [],
    subscriptions: [],
    gateway: known?.gateway,
    file: {
      path: '.local/share/opencode/auth.json',
      moved: { variable: 'XDG_DATA_HOME', path: 'opencode/auth.json' },
      entry: providerOf(model),
      renewal: {
        fields: ['access', 'refresh', 'expires'],
        refreshToken: 'refresh',
        expiry: 'expires',
      },
      isMetered: ({ type }) => type !== 'oauth',
    },
  };
}

/** The `provider` part of its configuration. */
export function providerConfigOf({ model, baseUrl, env }: AgentJob): object {
  if (!baseUrl) return {};
  const name = providerOf(model);
  if (name !== 'anthropic') return { [name]: { options: { baseURL: baseUrl } } };
  // People write this variable for Claude Code, which adds the API's version itself.
  const isFromVariable = baseUrl === env.ANTHROPIC_BASE_URL;
  const baseURL = isFromVariable ? `${baseUrl.replace(/(\/v1)?\/*$/, '')}/v1` : baseUrl;
  const token = env.ANTHROPIC_AUTH_TOKEN && { authToken: '{env:ANTHROPIC_AUTH_TOKEN}' };
  return { anthropic: { options: { baseURL, ...token } } };
}
