import { join } from 'node:path';
import { shellWords } from '../../text/shell.ts';
import { type Agent, flag } from '../agent.ts';
import { CLAUDE_LOGIN } from './login.ts';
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

export const claudeCode: Agent = {
  name: 'claude-code',
  package: '@anthropic-ai/claude-code',
  metering: 'own',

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
    ];
    const env = {
      ...QUIET,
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
