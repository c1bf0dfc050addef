import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Interrupt } from '../../bin/interrupt.ts';
import { Controller } from '../../bin/tui/controller.ts';
import { Session } from '../../bin/tui/session.ts';
import { openBench } from '../../domain/bench/bench.ts';
import { loadMatrix } from '../../domain/bench/matrix.ts';
import { Bench, FIX, states } from '../rig/bench.ts';
import { NODE_ONLY_PATH, until } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

process.env.PATH = NODE_ONLY_PATH;

/** Two bugs. A held suite waits for `release`, or for an agent's launch, and then gives its exit code. */
function benchWith(heldSuites) {
  const folder = scratch();
  const signal = join(folder, 'go');
  const bench = Bench.oracleOnly({ count: 2, project: { suite: true, test_cmd: 'true' } });
  for (const bug of bench.bugs.filter(({ id }) => id in heldSuites))
    bug.test_cmd = `until test -e '${signal}'; do sleep 0.1; done; exit ${heldSuites[bug.id]}`;
  bench.agent('mine', `touch '${signal}'; ${FIX}`, { max_cost_usd: 1 });
  return { bench, release: () => write(folder, { go: '' }) };
}

const runWithYes = (bench, most) => bench.json('run', '--yes', '--max-cost', most, '--jobs', '2');

test("with --yes, an agent works while another bug's suite runs", async () => {
  const result = await runWithYes(benchWith({ b2: 0 }).bench, '2');
  assert.deepEqual(states(result), { 'b1 mine': 'solved', 'b2 mine': 'solved' });
  assert.equal(result.code, 0);
});

test('a bug whose suite cannot run is not driven, and takes none of --max-cost', async () => {
  const { bench, release } = benchWith({ b1: 127 });
  release();
  const result = await runWithYes(bench, '1');
  assert.deepEqual(states(result), { 'b1 mine': 'blocked', 'b2 mine': 'solved' });
  assert.deepEqual([result.code, result.bugs[0].reason], [1, 'suite-failed']);
  assert.deepEqual(bench.launches, ['mine']);
});

test('what does not fit --max-cost is still armed, and is the next plan', async () => {
  const { bench } = benchWith({ b2: 0 });
  const result = await runWithYes(bench, '1');
  assert.deepEqual(states(result), { 'b1 mine': 'solved', 'b2 mine': 'ready' });
  assert.deepEqual([result.code, result.plan.refusal], [3, 'budget']);
  assert.equal((await bench.json('run', '--approve', result.plan.digest)).code, 0);
});

/** Opens the TUI's review of all that `keys` select, while a suite is held. */
async function review(t, { bench, release }, keys) {
  bench.save();
  const matrix = await loadMatrix(openBench(bench.folder, { sandbox: 'none' }), {});
  const request = { target: 'summarize', flags: { jobs: 2 }, spending: { driveJobs: 1 } };
  const session = new Session(matrix, request, new Interrupt());
  const controller = new Controller(session);
  t.after(() => {
    release();
    session.stop();
    return session.ended();
  });
  session.start();
  await until(() => session.phase === 'arming');
  for (const key of [...keys, 'enter']) controller.press(key);
  await until(() => controller.mode === 'review');
  controller.review.isShown = true;
  const isIdle = () => session.phase === 'idle';
  return { controller, isIdle };
}

const stored = async (bench) => states(await bench.json('status'));

test('the TUI takes an approval while suites run', async (t) => {
  await t.test('a suite that then fails costs no drive', async (t) => {
    const held = benchWith({ b2: 127 });
    const { controller, isIdle } = await review(t, held, 'a');
    assert.equal(controller.review.offers.length, 2);
    assert.match(controller.review.terms.at(-1), /starts only once its bug is armed/);
    controller.press('y');
    await until(isIdle);
    assert.deepEqual(await stored(held.bench), { 'b1 mine': 'solved', 'b2 mine': 'blocked' });
    assert.deepEqual(held.bench.launches, ['mine']);
  });

  await t.test('a suite that fails during the review leaves the rest approved', async (t) => {
    const held = benchWith({ b1: 127 });
    const { controller, isIdle } = await review(t, held, 'a');
    held.release();
    await until(isIdle);
    controller.press('y');
    await until(isIdle);
    assert.deepEqual(await stored(held.bench), { 'b1 mine': 'blocked', 'b2 mine': 'solved' });
  });

  await t.test('only the selected cell is driven', async (t) => {
    const held = benchWith({ b2: 0 });
    const { controller, isIdle } = await review(t, held, ' ');
    controller.press('y');
    await until(isIdle);
    assert.deepEqual(await stored(held.bench), { 'b1 mine': 'solved', 'b2 mine': 'ready' });
  });

  await t.test('a cap raised during the review voids the approval', async (t) => {
    const held = benchWith({ b2: 0 });
    const { controller, isIdle } = await review(t, held, 'a');
    held.bench.candidates[0].max_cost_usd = 50;
    held.bench.save();
    controller.press('y');
    held.release();
    await until(isIdle);
    assert.match(controller.session.message, /approval is void/);
    assert.deepEqual(held.bench.launches, []);
  });
});
