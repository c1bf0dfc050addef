import assert from 'node:assert/strict';
import { networkInterfaces } from 'node:os';
import { Bench } from '../rig/bench.ts';

assert.deepEqual(
  Object.keys(networkInterfaces()),
  ['lo'],
  'Run this with "npm run test:agents", which cuts off the network.',
);

export const KEY = 'dummy-key-of-some-length';

export const CLIS = [
  {
    program: 'claude',
    agent: 'claude-code',
    model: 'claude-sonnet-4-6',
    variable: 'ANTHROPIC_API_KEY',
    path: '',
    effort: /"effort":"high"/,
  },
  {
    program: 'codex',
    agent: 'codex',
    model: 'gpt-5.5',
    variable: 'OPENAI_API_KEY',
    path: '/v1',
    effort: /"effort":"high"/,
  },
  {
    program: 'gemini',
    agent: 'gemini',
    model: 'gemini-2.5-pro',
    variable: 'GEMINI_API_KEY',
    path: '',
    effort: /"thinkingBudget":24576/,
  },
  {
    program: 'opencode',
    agent: 'opencode',
    model: 'anthropic/claude-sonnet-4-6',
    variable: 'ANTHROPIC_API_KEY',
    path: '/v1',
    effort: /"effort":"high"/,
  },
];

/** A bench with one candidate of this CLI for each of the server's scripts in `settings`. */
export function benchFor(cli, server, settings, sandbox = 'bubblewrap') {
  const { agent, model, variable, path } = cli;
  const bench = Bench.oracleOnly({ sandbox });
  bench.env = { [variable]: KEY };
  const price = { input: 10, cached_input: 1, output: 100 };
  for (const [key, own] of Object.entries(settings)) {
    const base_url = `${server.url}/${key}${path}`;
    bench.candidates.push({ key, agent, model, price, timeout: '2m', base_url, ...own });
  }
  return bench;
}
