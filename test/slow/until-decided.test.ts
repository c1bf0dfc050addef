import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, OUT, states } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { assertFields } from '../rig/fields.ts';
import { Terminal } from '../rig/terminal.ts';

/** The same bug under many ids. */
function benchOf(count, agents) {
  const bench = Bench.oracleOnly();
  bench.bugs = Array.from({ length: count }, (_, index) => ({ ...bench.bugs[0], id: `b${index}` }));
  for (const [key, script] of Object.entries(agents)) bench.agent(key, script, { max_cost_usd: 1 });
  return bench;
}

const FLAGS = ['--until-decided', '--drive-jobs', '2'];
const summaryOf = (bench) => bench.readJson(`${OUT}/report/summary.json`);
const countOf = (result, state) =>
  Object.values(states(result)).filter((one) => one === state).length;

test('a run until decided, with one clear winner', async (t) => {
  const bench = benchOf(12, { good: FIX, bad: 'true' });

  await t.test('it asks first, and then keeps to --max-cost', async () => {
    const { code, plan } = await bench.approve(...FLAGS, '--max-cost', '3');
    assert.deepEqual([code, plan.refusal, bench.launches.length], [3, 'budget', 3]);
  });

  await t.test('Ctrl-C stops it', async () => {
    const running = bench.start('run', '--until-decided', '--yes', '--max-cost', '99');
    await until(() => bench.launches.length > 3);
    running.child.kill('SIGINT');
    assert.equal((await running.done).code, 130);
  });

  await t.test('it goes on from there, stops early, and leaves the rest ready', async () => {
    const result = await bench.approve(...FLAGS);
    assertFields(result, { code: 0, settled: true });
    assertFields(result.recommendation, { candidate: 'good', decided: true, bugs: 10 });
    assert.deepEqual([bench.launches.length, countOf(result, 'ready')], [20, 4]);
  });

  await t.test('the report says that it stopped early, and claims no p-value', async () => {
    const { stopped_early, warnings, pairs } = summaryOf(bench);
    assert.match(warnings.join(), /stopped early, with 4 cells not driven/);
    assert.deepEqual([stopped_early, pairs[0].p, pairs[0].winner], [true, null, null]);
    assertFields(await bench.json('compare', 'good', 'bad'), { code: 0, p: null, wins: 10 });
  });

  await t.test('the same command then asks for nothing', async () => {
    assertFields(await bench.json('run', ...FLAGS), { code: 0, settled: true });
  });

  await t.test('driving the rest brings the p-value back', async () => {
    await bench.approve();
    const { stopped_early, pairs } = summaryOf(bench);
    assert.deepEqual([stopped_early, pairs[0].winner], [false, 'good']);
  });
});

test('it stops paying for one that is out of the running, or cannot start', async () => {
  const bench = benchOf(13, { good: FIX, same: FIX, bad: 'true', down: 'exit 75' });
  await bench.approve(...FLAGS);
  const launches = ['good', 'same', 'bad', 'down'].map((key) => bench.launchesOf(key));
  assert.deepEqual(launches, [13, 13, 10, 1]);
});

test('with one candidate there is nothing to decide', async () => {
  const { code, error } = await benchOf(1, { good: FIX }).json('run', ...FLAGS);
  assert.deepEqual([code, /two or more/.test(error)], [2, true]);
});

test('the TUI shows the odds', needs('tmux'), async (t) => {
  const bench = benchOf(11, { good: FIX, bad: 'true' });
  await bench.cli('audit');
  const args = ['run', ...FLAGS, '--sandbox', 'none'];
  const terminal = new Terminal(bench.folder, args, { env: bench.variables });
  t.after(() => terminal.close());
  await terminal.idle();
  await terminal.approve('a');
  await terminal.shows(/Best value after \d+ bugs: good \d/);
  await terminal.shows(/Done\./);
  await terminal.idle();
  terminal.keys('q');
  await terminal.shows(/2 cells not driven, since[\s\S]*Use good[\s\S]*exit 0/);
});
