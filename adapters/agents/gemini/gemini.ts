import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWords } from '../../text/shell.ts';
import { type Agent, type AgentJob, flag } from '../agent.ts';
import { effortProblems, thinkingOverrides } from './effort.ts';
import { authTypeOf, GEMINI_LOGIN } from './login.ts';
import { GeminiReader } from './reader.ts';

export const gemini: Agent = {
  name: 'gemini',
  package: '@google/gemini-cli',
  metering: 'tokens',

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
    const env = {
      GEMINI_CLI_NO_RELAUNCH: 'true',
      ...(job.baseUrl && { GOOGLE_GEMINI_BASE_URL: job.baseUrl }),
    };
    const modelFlag = shellWords(flag('-m', job.model));
    const script = `exec gemini -o stream-json --approval-mode yolo --skip-trust ${modelFlag}`;
    return job.run({ script, env, input: job.prompt });
  },

  reader: (host) => new GeminiReader(join(host.home, '.gemini/tmp')),
};

function settingsFor({ env, model, effort }: AgentJob): object {
  return {
    security: { auth: { selectedType: authTypeOf(env) } },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
    tools: { exclude: ['google_web_search', 'web_fetch'] },
    ...(effort && { modelConfigs: { customOverrides: thinkingOverrides(model, effort) } }),
  };
}
