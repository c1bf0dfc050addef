import assert from 'node:assert/strict';
import { networkInterfaces } from 'node:os';
import { describe, test } from 'node:test';
import { Bench, FIX, OUT, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { modelServer } from './model-server.ts';

assert.deepEqual(
  Object.keys(networkInterfaces()),
  ['lo'],
  'Run this with "npm run test:agents", which cuts off the network.',
);

const KEY = 'dummy-key-of-some-length';
const CLIS = [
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

describe('the real CLIs, against a scripted model', { concurrency: 2 }, () => {
  for (const { program, agent, model, variable, path, effort } of CLIS) {
    test(agent, needs('bwrap', program), async () => {
      const server = await modelServer(`${FIX}; echo ${KEY}`);
      const bench = Object.assign(Bench.calc({ sandbox: 'bubblewrap' }), {
        env: { [variable]: KEY },
      });
      const price = { input: 10, cached_input: 1, output: 100 };
      for (const key of ['fixes', 'denied', 'quota', 'falters']) {
        bench.candidates.push({
          key,
          agent,
          model,
          effort: 'high',
          price,
          timeout: '2m',
          base_url: `${server.url}/${key}${path}`,
        });
      }
      const result = await bench.approve('--drive-jobs', '2');
      const expected = {
        'b1 fixes': 'solved',
        'b1 denied': 'pending',
        'b1 quota': 'pending',
        'b1 falters': 'interrupted',
      };
      assert.deepEqual(states(result), expected, result.stderr);
      assert.doesNotMatch(result.stderr, /timeout/);

      const { metrics } = bench.readJson(`${OUT}/results/cells/calc-b1-fixes-single.json`);
      assert.deepEqual(
        [metrics.input_tokens, metrics.cached_input_tokens, metrics.output_tokens],
        [2430, 2300, 57],
      );
      assert.equal(bench.attempt('falters').usage.input_tokens, 1100);
      assert.ok(result.cells[3].cost_usd > 0);
      assert.match(bench.attempt('fixes').cli_version, /^\d+\.\d+/);
      assert.match(
        bench.attempt('fixes', { file: 'transcript.jsonl' }),
        /"type":"tool".*\[masked\][\s\S]*"type":"message"/,
      );

      const [{ body }] = server.requests.filter(({ script }) => script === 'fixes');
      assert.match(body, effort);
      assert.doesNotMatch(
        JSON.stringify(JSON.parse(body).tools),
        /"(name|type)":"(google_)?web_?(search|fetch)"/i,
      );
    });
  }
});
