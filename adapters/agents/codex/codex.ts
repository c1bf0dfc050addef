import { join } from 'node:path';
import { shellWords } from '../../text/shell.ts';
import { type Agent, type AgentJob, flag } from '../agent.ts';
import type { Login } from '../login.ts';
import { mcpProblems, writeMcpConfig } from './mcp.ts';
import { CodexReader } from './reader.ts';

const FLAGS = [
  'exec --json --dangerously-bypass-approvals-and-sandbox --skip-git-repo-check',
  '--ignore-rules',
  '-c web_search=disabled -c analytics.enabled=false -c check_for_update_on_startup=false',
  // A login shell would set PATH anew, and lose the project's tools.
  '-c allow_login_shell=false',
  '--disable plugins --disable apps --disable unbounded_connection_retries',
].join(' ');

/**
 * Its stream leaves out some retries, the delay of all, and the model that a reply names. These
 * parts of its log have them.
 */
const LOGGED = 'codex_otel.trace_safe[{retry.delay_ms}]=trace,codex_api::sse::responses=trace';

const CODEX_LOGIN: Login = {
  keys: ['CODEX_API_KEY', 'OPENAI_API_KEY'],
  subscriptions: ['CODEX_ACCESS_TOKEN'],
  gateway: { address: 'OPENAI_BASE_URL', key: 'OPENAI_API_KEY' },
  file: {
    path: '.codex/auth.json',
    moved: { variable: 'CODEX_HOME', path: 'auth.json' },
    renewal: {
      fields: ['tokens', 'last_refresh'],
      refreshToken: 'tokens.refresh_token',
      expiry: 'tokens.access_token',
    },
    // Its older releases wrote no mode.
    isMetered: ({ auth_mode: mode, OPENAI_API_KEY: key }) =>
      mode ? /api_?key$/i.test(String(mode)) : Boolean(key),
  },
};

export const codex: Agent = {
  name: 'codex',
  package: '@openai/codex',
  metering: 'tokens',
  takesMcp: true,

  needs: async ({ mcp }) => ({
    programs: ['codex'],
    hosts: ['api.openai.com:443', 'chatgpt.com:443', 'auth.openai.com:443'],
    login: CODEX_LOGIN,
    problems: mcpProblems(mcp),
  }),

  async drive(job) {
    await writeMcpConfig(job);
    const key = job.env.CODEX_API_KEY ?? job.env.OPENAI_API_KEY;
    const effort = job.effort && `model_reasoning_effort=${JSON.stringify(job.effort)}`;
    const chosen = [
      ...flag('-m', job.model),
      ...flag('-c', effort),
      ...providerFlags(job, key),
      ...(job.mcp ? [] : ['--ignore-user-config']),
    ];
    return job.run({
      script: `RUST_LOG="\${RUST_LOG:-error},${LOGGED}" exec codex ${FLAGS} ${shellWords(chosen)} -`,
      env: { CODEX_API_KEY: key },
      input: job.prompt,
    });
  },

  reader: (host) => new CodexReader(join(host.home, '.codex/sessions')),
};

/** Retries can only be set on a provider of our own. A subscription must use the built-in one. */
function providerFlags({ baseUrl }: AgentJob, key: string | undefined): string[] {
  if (!key && !baseUrl) return [];
  const provider = [
    "name='OpenAI'",
    `base_url=${JSON.stringify(baseUrl ?? 'https://api.openai.com/v1')}`,
    ...(key ? ["env_key='CODEX_API_KEY'"] : []),
    "wire_api='responses'",
    'stream_max_retries=10',
  ];
  return ['-c', 'model_provider=bakeoff', '-c', `model_providers.bakeoff={${provider.join(',')}}`];
}
