import type { AgentJob, AgentNeeds, AgentSettings } from '../agent.ts';
import {
  hostsOf,
  keyLoginOf,
  ownKeyOf,
  providerOf,
  splitModel,
  withoutVersion,
} from '../providers.ts';

/**
 * GH_TOKEN and GITHUB_TOKEN would do, but can often write to repositories, so only a token that was
 * made for Copilot is taken. It counts as metered, since GitHub bills its use beyond an allowance.
 */
const GITHUB_TOKEN = 'COPILOT_GITHUB_TOKEN';

/**
 * Copilot would look its address up at api.github.com. That host stays closed, since it has the real
 * fix of any public repository.
 */
const GITHUB_URL = 'https://api.githubcopilot.com';

const ADDRESSES = new Map([
  ['anthropic', 'https://api.anthropic.com'],
  ['openai', 'https://api.openai.com/v1'],
  ['openrouter', 'https://openrouter.ai/api/v1'],
]);

/** A model is GitHub's, unless it is written as provider/model or has a `base_url`. */
export function providerNeeds(settings: AgentSettings): Omit<AgentNeeds, 'programs'> {
  const { model, baseUrl } = settings;
  const problems = problemsOf(settings);
  if (baseUrl || splitModel(model).provider)
    return { hosts: hostsOf(settings), login: keyLoginOf(model), problems };
  return { hosts: [GITHUB_URL], login: { keys: [GITHUB_TOKEN], subscriptions: [] }, problems };
}

function problemsOf({ model, baseUrl }: AgentSettings): string[] {
  const { provider } = splitModel(model);
  if (!model) return ['copilot needs a model, or GitHub would choose one. Name it.'];
  if (baseUrl || !provider || ADDRESSES.has(provider)) return [];
  return [`copilot has no address for "${provider}". Set base_url to its OpenAI-compatible API.`];
}

/** What leads Copilot to its model. With another provider, it is kept from GitHub altogether. */
export function providerVariables(job: AgentJob): Record<string, string | undefined> {
  const { provider } = splitModel(job.model);
  const url = job.baseUrl ?? ADDRESSES.get(provider);
  if (!url) return { COPILOT_API_URL: GITHUB_URL, GITHUB_COPILOT_API_TOKEN: job.env[GITHUB_TOKEN] };
  const key = providerOf(job.model)?.key ?? ownKeyOf(job);
  const common = { COPILOT_OFFLINE: 'true', COPILOT_PROVIDER_API_KEY: key && job.env[key] };
  if (provider === 'anthropic') {
    return {
      ...common,
      COPILOT_PROVIDER_TYPE: 'anthropic',
      COPILOT_PROVIDER_BASE_URL: withoutVersion(url),
      COPILOT_PROVIDER_BEARER_TOKEN: job.env.ANTHROPIC_AUTH_TOKEN,
    };
  }
  const api = provider === 'openai' ? 'responses' : 'completions';
  return { ...common, COPILOT_PROVIDER_BASE_URL: url, COPILOT_PROVIDER_WIRE_API: api };
}
