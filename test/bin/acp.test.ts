import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { ROOT } from '../rig/cli.ts';

test('an ACP agent is held to its cap, and never runs as another model than was named', async () => {
  const bench = Bench.oracleOnly();
  const add = (key, settings) =>
    bench.candidates.push({
      key,
      agent: 'acp',
      mount: `${ROOT}test/rig/acp-agent.mjs`,
      env: { FIX },
      command: 'acp-agent.mjs "$FIX"',
      ...settings,
    });
  add('fixes');
  add('spends', { command: 'acp-agent.mjs spend', max_cost_usd: 1 });
  add('mislabelled', { model: 'large' });
  add('missing', { command: 'no-such-agent', mount: [] });
  const result = await bench.runAll('--drive-jobs', '2');
  assert.deepEqual(states(result), {
    'b1 fixes': 'solved',
    'b1 spends': 'failed',
    'b1 mislabelled': 'pending',
    'b1 missing': 'pending',
  });
  assert.equal(bench.attempt('spends').ended, 'budget');
  assert.match(bench.attempt('mislabelled').reason, /offers no model "large".*BAKEOFF_MODEL/);
  assert.match(bench.attempt('missing').reason, /no-such-agent is not on PATH/);
});
