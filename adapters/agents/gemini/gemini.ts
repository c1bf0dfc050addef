import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment } from '../../system/process.ts';
import { shellWords } from '../../text/shell.ts';
import { type Agent, type AgentJob, flag } from '../agent.ts';
import { googleCredentials, vertexHostOf } from '../google-cloud.ts';
import { type Cloud, isOn, type Login } from '../login.ts';
import { saveServerNames } from '../mcp-tools.ts';
import { mcpSettings } from './mcp.ts';
import { GeminiReader } from './reader.ts';

const THINKING_BUDGETS: Record<string, number> = {
  minimal: 128,
  low: 1024,
  medium: 8192,
  high: 24_576,
};

const NO_VERTEX_LOGIN =
  'there is no login for Vertex. Set GOOGLE_API_KEY, or GOOGLE_CLOUD_PROJECT and GOOGLE_CLOUD_LOCATION.';

const VERTEX: Cloud = {
  variable: 'GOOGLE_GENAI_USE_VERTEXAI',
  address: 'GOOGLE_VERTEX_BASE_URL',

  needs(env) {
    if (env.GOOGLE_API_KEY)
      return { variables: ['GOOGLE_API_KEY'], hosts: [vertexHostOf('global')] };
    const { GOOGLE_CLOUD_LOCATION: region } = env;
    if (!region || !(env.GOOGLE_CLOUD_PROJECT || env.GOOGLE_CLOUD_PROJECT_ID))
      return { variables: [], hosts: [], problem: NO_VERTEX_LOGIN };
    return {
      ...googleCredentials(env),
      variables: ['GOOGLE_CLOUD_PROJECT', 'GOOGLE_CLOUD_PROJECT_ID', 'GOOGLE_CLOUD_LOCATION'],
      hosts: [vertexHostOf(region)],
    };
  },
};

const GEMINI_LOGIN: Login = {
  keys: ['GEMINI_API_KEY'],
  subscriptions: [],
  gateway: {
    address: 'GOOGLE_GEMINI_BASE_URL',
    key: 'GEMINI_API_KEY',
    extras: ['GEMINI_CLI_CUSTOM_HEADERS', 'GEMINI_API_KEY_AUTH_MECHANISM'],
  },
  clouds: [VERTEX],
  file: {
    path: '.gemini/oauth_creds.json',
    moved: { variable: 'GEMINI_CLI_HOME', path: '.gemini/oauth_creds.json' },
  },
};

export const gemini: Agent = {
  name: 'gemini',
  package: '@google/gemini-cli',
  metering: 'tokens',
  takesMcp: true,

  needs: async ({ model, effort }) => ({
    programs: ['gemini'],
    hosts: ['generativelanguage', 'cloudcode-pa', 'oauth2', 'www'].map(
      (name) => `${name}.googleapis.com:443`,
    ),
    login: GEMINI_LOGIN,
    problems: effort ? effortProblems(model, effort) : [],
  }),

  drive(job) {
    mkdirSync(join(job.host.home, '.gemini'), { recursive: true });
    writeFileSync(join(job.host.home, '.gemini/settings.json'), JSON.stringify(settingsFor(job)));
    saveServerNames(job);
    const env = {
      GEMINI_CLI_NO_RELAUNCH: 'true',
      ...(job.baseUrl && { GOOGLE_GEMINI_BASE_URL: job.baseUrl }),
    };
    const modelFlag = shellWords(flag('-m', job.model));
    const script = `exec gemini -o stream-json --approval-mode yolo --skip-trust ${modelFlag}`;
    return job.run({ script, env, input: job.prompt });
  },

  reader: (host) => new GeminiReader(join(host.home, '.gemini/tmp'), host.io),
};

function settingsFor({ env, model, effort, mcp }: AgentJob): object {
  return {
    security: { auth: { selectedType: authTypeOf(env) } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
    tools: { exclude: ['google_web_search', 'web_fetch'] },
    ...(mcp && { mcpServers: mcpSettings(mcp) }),
    ...(effort && { modelConfigs: { customOverrides: thinkingOverrides(model, effort) } }),
  };
}

/** Undefined for an alias such as "pro", which the CLI resolves. */
function generationOf(model = ''): number | undefined {
  const digits = model.match(/gemini-(\d+)/)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

function effortProblems(model: string | undefined, effort: string): string[] {
  if (effort in THINKING_BUDGETS) return [];
  const takesNumber = (generationOf(model) ?? 3) < 3;
  if (takesNumber && Number(effort)) return [];
  const choices = takesNumber ? 'low, medium, high or a number' : 'low, medium or high';
  return [`gemini has no effort "${effort}" for this model. Use ${choices}.`];
}

/**
 * Gemini 2.5 takes a budget, and later models a level. The API refuses a request that has both. An
 * alias may stand for either, so there each is set on the settings that its generation extends.
 */
function thinkingOverrides(model: string | undefined, effort: string): object[] {
  const budget = { thinkingBudget: THINKING_BUDGETS[effort] ?? Number(effort) };
  const level = { thinkingLevel: effort.toUpperCase() };
  const generation = generationOf(model);
  if (generation !== undefined) return [override(model, generation < 3 ? budget : level)];
  return [override('chat-base-2.5', budget), override('chat-base-3', level)];
}

function override(model: string | undefined, thinkingConfig: object): object {
  return { match: { model }, modelConfig: { generateContentConfig: { thinkingConfig } } };
}

/** What its settings call the login that it has been given. */
function authTypeOf(env: Environment): string {
  if (isOn(env[VERTEX.variable])) return 'vertex-ai';
  return env.GEMINI_API_KEY ? 'gemini-api-key' : 'oauth-personal';
}
