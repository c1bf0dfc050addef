import type { McpServer } from '../../../manifest/types.ts';
import type { AgentJob } from '../agent.ts';
import { ownKeyOf, providerOf, splitModel, withoutVersion } from '../providers.ts';

/** In the form of OpenCode 1, which 2 reads as well. */
export function configOf(job: AgentJob, version: 1 | 2): object {
  const servers = Object.entries(job.mcp ?? {});
  return {
    share: 'disabled',
    snapshot: false,
    provider: providerConfigOf(job, version),
    mcp: Object.fromEntries(servers.map(([name, server]) => [name, serverConfigOf(server)])),
    permission: { webfetch: 'deny', websearch: 'deny' },
  };
}

/**
 * opencode refuses a model that is neither in its catalogue nor declared. Declaring one that is
 * there loses nothing.
 */
function providerConfigOf(job: AgentJob, version: 1 | 2): object {
  const { provider, id } = splitModel(job.model);
  const { effort, baseUrl } = job;
  const isOwnServer = baseUrl && !providerOf(job.model);
  const variants = isOwnServer && effort ? { [effort]: { reasoningEffort: effort } } : undefined;
  // It makes variants only for a model that reasons.
  const model = effort ? { reasoning: true, variants } : {};
  // Version 1 falls back on this by itself, where its catalogue has no better for the provider.
  const npm = isOwnServer && version === 2 ? '@ai-sdk/openai-compatible' : undefined;
  return { [provider]: { npm, options: optionsOf(job), models: { [id]: model } } };
}

function optionsOf(job: AgentJob): object {
  const { model, baseUrl, env } = job;
  if (!baseUrl) return {};
  if (splitModel(model).provider !== 'anthropic') {
    const key = providerOf(model) ? undefined : ownKeyOf(job);
    return { baseURL: baseUrl, apiKey: key && `{env:${key}}` };
  }
  // People write this variable for Claude Code, which adds the API's version itself.
  const baseURL = baseUrl === env.ANTHROPIC_BASE_URL ? `${withoutVersion(baseUrl)}/v1` : baseUrl;
  return { baseURL, authToken: env.ANTHROPIC_AUTH_TOKEN && '{env:ANTHROPIC_AUTH_TOKEN}' };
}

function serverConfigOf(server: McpServer): object {
  if ('url' in server) return { type: 'remote', url: server.url, headers: server.headers };
  const command = [server.command, ...(server.args ?? [])];
  return { type: 'local', command, environment: server.env };
}
