import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWords } from '../../text/shell.ts';
import { type Agent, type AgentJob, flag } from '../agent.ts';
import type { Login } from '../login.ts';
import { BEDROCK, VERTEX } from './clouds.ts';
import { ClaudeReader } from './reader.ts';

const FLAGS = [
  '-p --output-format stream-json --verbose --include-partial-messages',
  '--dangerously-skip-permissions',
  '--setting-sources project --strict-mcp-config',
  '--disallowedTools WebSearch,WebFetch',
].join(' ');

const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
};

/** Left alone, it takes another model for one that is retired, refuses, or is out of reach. */
export const NO_MODEL_SWAPS = {
  CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: '1',
  CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: '1',
  CLAUDE_CODE_DISABLE_MODEL_ACCESS_FALLBACK: '1',
  CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
};

const CLAUDE_LOGIN: Login = {
  keys: ['ANTHROPIC_API_KEY', 'ANTHROPIC_AUTH_TOKEN'],
  subscriptions: ['CLAUDE_CODE_OAUTH_TOKEN'],
  gateway: {
    address: 'ANTHROPIC_BASE_URL',
    key: 'ANTHROPIC_AUTH_TOKEN',
    extras: ['ANTHROPIC_CUSTOM_HEADERS'],
  },
  clouds: [BEDROCK, VERTEX],
  file: {
    path: '.claude/.credentials.json',
    moved: { variable: 'CLAUDE_CONFIG_DIR', path: '.credentials.json' },
    entry: 'claudeAiOauth',
    renewal: {
      fields: ['accessToken', 'refreshToken', 'expiresAt', 'refreshTokenExpiresAt'],
      refreshToken: 'refreshToken',
      expiry: 'expiresAt',
    },
    keychainRemedy: 'Run "claude setup-token", and export CLAUDE_CODE_OAUTH_TOKEN in its place.',
  },
};

export const claudeCode: Agent = {
  name: 'claude-code',
  package: '@anthropic-ai/claude-code',
  metering: 'own',
  takesMcp: true,

  needs: async () => ({
    programs: ['claude'],
    hosts: ['api.anthropic.com:443', 'platform.claude.com:443', 'console.anthropic.com:443'],
    login: CLAUDE_LOGIN,
  }),

  drive(job) {
    const chosen = [
      ...flag('--model', job.model),
      ...flag('--effort', job.effort),
      ...flag('--max-budget-usd', job.maxCostUsd),
      ...flag('--mcp-config', writeMcpConfig(job)),
    ];
    const env = {
      ...QUIET,
      ...NO_MODEL_SWAPS,
      IS_SANDBOX: '1',
      ...(job.baseUrl && { ANTHROPIC_BASE_URL: job.baseUrl }),
    };
    return job.run({
      script: `exec claude ${FLAGS} ${shellWords(chosen)}`,
      env,
      input: job.prompt,
    });
  },

  reader: (host) => new ClaudeReader(join(host.home, '.claude/projects')),
};

/** Gives the file's path, as the agent finds it. A file keeps secrets off the command line. */
function writeMcpConfig({ mcp, host, inside }: AgentJob): string | undefined {
  if (!mcp) return undefined;
  writeFileSync(join(host.home, 'mcp.json'), JSON.stringify({ mcpServers: mcp }));
  return join(inside.home, 'mcp.json');
}
