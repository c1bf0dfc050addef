import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { FIX, states } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { benchFor, CLIS } from './clis.ts';
import { delegates, modelServer, runs, shell } from './model-server.ts';

const [CLAUDE, CODEX, GEMINI, OPENCODE] = CLIS;

function assertAllCounted(bench, server, key) {
  const calls = server.requestsTo(key).flatMap(({ usage }) => usage ?? []);
  const total = (field) => calls.reduce((sum, call) => sum + call[field], 0);
  const { usage } = bench.attempt(key);
  assert.deepEqual(
    [usage.input_tokens, usage.output_tokens],
    [total('input') + total('read'), total('output')],
  );
}

/** A script that takes some steps, and then a command that does not end. */
function hangsAfter(steps) {
  return (turn) => shell(turn, turn.results.length < steps ? FIX : 'tail -f /dev/null');
}

/** Drives a candidate, and stops bakeoff once the server has answered this many requests. */
async function stopAfter(bench, server, key, requests) {
  const { plan } = await bench.json('run');
  const { child, done } = bench.start('run', '--approve', plan.digest);
  await until(() => server.requestsTo(key).length >= requests, 'the requests');
  // The CLI writes its session file a moment after each reply.
  await sleep(3000);
  child.kill('SIGTERM');
  await done;
  assert.equal(bench.attempt(key).ended, 'interrupted');
}

describe('all that an agent spends is counted', { concurrency: 2 }, () => {
  test("claude-code, stopped during a subagent's work", needs('bwrap', 'claude'), async () => {
    const server = await modelServer({ stopped: delegates(hangsAfter(2)) });
    const bench = benchFor(CLAUDE, server, { stopped: {} });
    await stopAfter(bench, server, 'stopped', 4);
    assertAllCounted(bench, server, 'stopped');
  });

  test(
    "claude-code, with another maker's model, is capped by its price",
    needs('bwrap', 'claude'),
    async () => {
      const server = await modelServer({ cheap: runs(FIX), dear: hangsAfter(1) });
      const own = { model: 'glm-5', max_cost_usd: 0.001 };
      // At the price that the CLI guesses, the first call alone passes this cap.
      const price = { input: 0.1, cached_input: 0.01, output: 1 };
      const bench = benchFor(CLAUDE, server, {
        cheap: { ...own, price },
        dear: { ...own, max_cost_usd: 0.01 },
      });
      const { cells } = await bench.runAll('--drive-jobs', '2');
      assert.deepEqual(
        ['cheap', 'dear'].map((key) => bench.attempt(key).ended),
        ['finished', 'budget'],
      );
      assert.deepEqual(
        cells.map(({ cost_usd }) => cost_usd.toFixed(6)),
        ['0.000093', '0.014000'],
      );
    },
  );

  test('gemini, which is held to its cap', needs('bwrap', 'gemini'), async () => {
    const server = await modelServer({ capped: hangsAfter(1) });
    const bench = benchFor(GEMINI, server, { capped: { max_cost_usd: 0.01 } });
    await bench.runAll();
    assert.equal(bench.attempt('capped').ended, 'budget');
    assertAllCounted(bench, server, 'capped');
  });

  test('opencode, whose subagent is held to the cap', needs('bwrap', 'opencode'), async () => {
    const server = await modelServer({ capped: delegates(hangsAfter(3)) });
    // Each call costs $0.007. A folder of opencode's own makes it try to install packages.
    const files = { '.opencode/notes.md': 'notes.md' };
    const bench = benchFor(OPENCODE, server, { capped: { max_cost_usd: 0.02, files } });
    bench.write({ 'notes.md': 'Be brief.' });
    assert.deepEqual(states(await bench.runAll()), { 'b1 capped': 'solved' });
    const { ended, usage } = bench.attempt('capped');
    assert.deepEqual([ended, usage.output_tokens], ['budget', 3 * 50]);
  });

  test(
    'codex, with a subagent whose model does most of the work',
    needs('bwrap', 'codex'),
    async () => {
      const helper = (turn) => ({
        content:
          turn.results.length < 3 ? shell(turn, turn.results.length ? 'true' : FIX) : 'Done.',
        model: 'gpt-5.2',
      });
      const server = await modelServer({ delegates: delegates(helper) });
      const bench = benchFor(CODEX, server, { delegates: {} });
      assert.deepEqual(states(await bench.runAll()), { 'b1 delegates': 'solved' });
      assertAllCounted(bench, server, 'delegates');
    },
  );
});
