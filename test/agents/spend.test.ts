import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { benchFor, CLIS } from './clis.ts';
import { delegates, modelServer, runs } from './model-server.ts';

const [, CODEX] = CLIS;

function assertAllCounted(bench, server, key) {
  const calls = server.requestsTo(key).flatMap(({ usage }) => usage ?? []);
  const total = (field) => calls.reduce((sum, call) => sum + call[field], 0);
  const { usage } = bench.attempt(key);
  assert.deepEqual(
    [usage.input_tokens, usage.output_tokens],
    [total('input') + total('read'), total('output')],
  );
}

describe('all that an agent spends is counted', { concurrency: 2 }, () => {
  test('codex, with a subagent', needs('bwrap', 'codex'), async () => {
    const server = await modelServer({ delegates: delegates(runs(FIX)) });
    const bench = benchFor(CODEX, server, { delegates: {} });
    assert.deepEqual(states(await bench.runAll()), { 'b1 delegates': 'solved' });
    assertAllCounted(bench, server, 'delegates');
  });
});
