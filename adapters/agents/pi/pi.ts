import type { McpServer } from '../../../manifest/types.ts';
import { textFile, writeFiles } from '../../system/folders.ts';
import { shellWords } from '../../text/shell.ts';
import { type Agent, type AgentJob, type AgentSettings, flag } from '../agent.ts';
import {
  hostsOf,
  keyLoginOf,
  modelProblems,
  ownKeyOf,
  providerOf,
  SAVED_ENTRY,
  splitModel,
  withoutVersion,
} from '../providers.ts';
import { PiReader } from './reader.ts';

/** With --approve it reads the workspace's skills and settings, as it does in a user's own project. */
const FLAGS = '--mode json --no-session --offline --approve';
const FOLDER = '.pi/agent';

/** Its stream does not tell what it spends on keeping a cache warm. */
const SETTINGS = { cacheWarming: 'off', enableAnalytics: false };

export const pi: Agent = {
  name: 'pi',
  package: '@earendil-works/pi-coding-agent',
  metering: 'cost',
  takesMcp: true,

  async needs(settings) {
    const { model } = settings;
    const file = {
      ...SAVED_ENTRY,
      path: `${FOLDER}/auth.json`,
      moved: { variable: 'PI_CODING_AGENT_DIR', path: 'auth.json' },
      entry: splitModel(model).provider,
    };
    return {
      programs: ['pi'],
      hosts: hostsOf(settings),
      login: { ...keyLoginOf(model), file },
      problems: [...modelProblems('pi', model), ...serverProblems(settings)],
    };
  },

  drive(job) {
    const { provider, id } = splitModel(job.model);
    const config = providerConfigOf(job);
    writeSettings(job, {
      'settings.json': SETTINGS,
      'models.json': { providers: config ? { [provider]: config } : {} },
      'mcp.json': { mcpServers: mapValues(job.mcp ?? {}, serverConfigOf) },
    });
    const chosen = ['--provider', provider, '--model', id, ...flag('--thinking', job.effort)];
    return job.run({ script: `exec pi ${FLAGS} ${shellWords(chosen)}`, input: job.prompt });
  },

  reader: () => new PiReader(),
};

function serverProblems({ mcp = {} }: AgentSettings): string[] {
  return Object.entries(mcp)
    .filter(([, server]) => 'url' in server && server.type === 'sse')
    .map(([name]) => `pi cannot use SSE. Give the MCP server "${name}" its HTTP address.`);
}

/** In these values, Pi would take "$" for a variable and a first "!" for a command. */
function serverConfigOf(server: McpServer): object {
  const escaped = (values: Record<string, string> = {}): object =>
    mapValues(values, (value) => value.replace(/\$|^!/g, (sign) => `$${sign}`));
  if ('url' in server) return { ...server, headers: escaped(server.headers) };
  return { ...server, env: escaped(server.env) };
}

function mapValues<Value>(record: Record<string, Value>, map: (value: Value) => unknown): object {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, map(value)]));
}

function writeSettings({ host }: AgentJob, contents: Record<string, object>): void {
  for (const [name, content] of Object.entries(contents))
    writeFiles(host.home, new Map([[`${FOLDER}/${name}`, textFile(JSON.stringify(content))]]));
}

function providerConfigOf(job: AgentJob): object | undefined {
  const { model, baseUrl, effort } = job;
  const { provider, id } = splitModel(model);
  if (provider === 'anthropic') {
    // Pi would let Anthropic answer with another model after a refusal.
    return { baseUrl: baseUrl && withoutVersion(baseUrl), compat: { allowedFallbackModels: [] } };
  }
  if (!baseUrl) return undefined;
  if (providerOf(model)) return { baseUrl };
  const key = ownKeyOf(job);
  return {
    baseUrl,
    api: 'openai-completions',
    // It will not start without a key.
    apiKey: key ? `$${key}` : 'unused',
    // Few servers know the role that OpenAI has put in place of "system".
    compat: { supportsDeveloperRole: false },
    models: [{ id, reasoning: effort !== undefined }],
  };
}
