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
      'mcp.json': { mcpServers: job.mcp ?? {} },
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
