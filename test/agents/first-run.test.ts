import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { calcRepo, FIX, OUT } from '../rig/bench.ts';
import { bakeoff, needs } from '../rig/cli.ts';
import { scratch } from '../rig/repo.ts';
import { NODE_22 } from '../rig/runner-project.ts';
import { PI, RIPGREP } from './any-provider.ts';
import { KEY } from './clis.ts';
import { modelServer, shell } from './model-server.ts';

const MODELS = {
  sonnet: 'claude-sonnet-5-5',
  gpt: 'gpt-6.1-sol',
  gemini: 'gemini-3.1-pro-preview',
  opencode: 'claude-sonnet-5-5',
  pi: 'claude-sonnet-5-5',
  copilot: 'claude-sonnet-5-5',
};

function fixes(turn) {
  if (turn.results.length > 0 || turn.tools.length === 0) return 'Done.';
  const isCodex = turn.url.includes('/responses');
  return isCodex ? { name: 'exec_command', input: { cmd: FIX } } : shell(turn, FIX);
}

test('with keys and no edit, every agent is driven and priced', needs('bwrap'), async () => {
  const { url } = await modelServer({ all: fixes });
  const env = {
    PATH: [NODE_22, process.env.PATH, PI.bin, RIPGREP].join(':'),
    BAKEOFF_PROBE: '1',
    ANTHROPIC_API_KEY: KEY,
    ANTHROPIC_BASE_URL: `${url}/all`,
    OPENAI_API_KEY: KEY,
    OPENAI_BASE_URL: `${url}/all/v1`,
    GEMINI_API_KEY: KEY,
    GOOGLE_GEMINI_BASE_URL: `${url}/all`,
  };
  const folder = scratch();
  const commands = [
    ['init', calcRepo().repo.folder],
    ['mine', '--limit', '1'],
    ['run', '--yes', '--max-cost', '5'],
  ];
  for (const args of commands) {
    const { code, text } = await bakeoff(folder, args, { env });
    assert.equal(code, 0, text);
  }

  const summary = JSON.parse(readFileSync(join(folder, OUT, 'report/summary.json'), 'utf8'));
  for (const [key, model] of Object.entries(MODELS)) {
    const { solved, cost_usd } = summary.rollup.by_candidate[key];
    const { served_models } = summary.candidates.find((one) => one.key === key);
    assert.deepEqual([key, solved, cost_usd > 0], [key, 1, true]);
    assert.match(served_models.join(), new RegExp(`^${model}`), key);
  }
});
