import assert from 'node:assert/strict';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Records } from '../../cache/records.ts';
import { Build } from '../../pipeline/build.ts';
import { defineRule } from '../../pipeline/rule.ts';
import { Budget, spendOn } from '../../pipeline/spend.ts';
import { scratch } from '../rig/repo.ts';

/** Longer than a tick of the clock that stamps files. */
const CLOCK_TICK_MS = 20;

function newBuild(folder = scratch()) {
  const records = new Records(folder, false);
  return new Build({ records, jobs: 2, signal: new AbortController().signal, listener() {} });
}

function task(name, rule) {
  return defineRule({ name, version: 1, id: String, inputs: () => ({}), ...rule })('one');
}

const failing = task('failing', { run: () => Promise.reject(new Error('broken')) });
const doubling = task('doubling', {
  needs: () => ({ number: failing }),
  run: async (_, { number }) => number * 2,
});

test('a rule does not run when a need fails', async () => {
  const { status, cause } = await newBuild().resolve(doubling);
  assert.deepEqual([status, cause.name], ['unmet', 'failing one']);
});

test('a rule runs once its optional need has ended, even in failure', async () => {
  const build = newBuild();
  const summary = task('summary', {
    optionalNeeds: () => [failing],
    run: async () => build.peek(failing).status,
  });
  assert.deepEqual(await build.resolve(summary), {
    status: 'done',
    output: 'failed',
    passed: true,
  });
});

test('a provided output is used in place of running its rule', async () => {
  const build = newBuild();
  build.provide(failing, 21);
  assert.deepEqual(await build.resolve(doubling), { status: 'done', output: 42, passed: true });
});

for (const [what, change, runs] of [
  ['is left alone', () => {}, 1],
  ['is only touched', (path) => utimesSync(path, 1, 1), 1],
  ['is edited, with its size kept', (path) => writeFileSync(path, 'new'), 2],
]) {
  test(`a rule has run ${runs} times once its output ${what}`, async () => {
    const [cache, path] = [scratch(), join(scratch(), 'output')];
    let count = 0;
    const writing = task('writing', {
      run: async () => ++count && writeFileSync(path, 'old'),
      outputs: () => ({ file: path }),
    });
    await newBuild(cache).resolve(writing);
    await sleep(CLOCK_TICK_MS);
    change(path);
    await newBuild(cache).resolve(writing);
    assert.equal(count, runs);
  });
}

const PAID = { cost: (drive) => drive.cost, stopReason: (drive) => drive.stop };

function offerOf(drive) {
  return {
    task: { subject: drive, rule: { paid: PAID } },
    terms: { cap: drive.cap, group: drive.group },
  };
}

/** Spends on drives of a given cap and cost, and tells how that went. */
async function spend(drives, { maxCost, ...spending }) {
  const stopReasons = [];
  let running = 0;
  let mostAtOnce = 0;
  async function launch(offer, stopReason) {
    stopReasons.push(stopReason);
    running += 1;
    mostAtOnce = Math.max(mostAtOnce, running);
    await setImmediate();
    running -= 1;
    return { status: 'done', output: offer.task.subject, passed: true };
  }
  const defaults = {
    jobs: 3,
    budget: new Budget(maxCost),
    stopStarting: new AbortController().signal,
  };
  const left = await spendOn(drives.map(offerOf), { ...defaults, ...spending }, launch);
  return { counts: [stopReasons.length, left.length], mostAtOnce, stopReasons };
}

for (const [title, drive, maxCost, started] of [
  ['with no limit, every drive starts', { cap: null, cost: 9 }, undefined, 3],
  ['a drive starts only if its cap fits the limit', { cap: 1, cost: 1 }, 2.5, 2],
  ['what a drive does not spend is free for the next', { cap: 1, cost: 0.25 }, 1.5, 3],
  ['an unknown cost counts as the cap', { cap: 1, cost: null }, 2, 2],
  ['a drive with no cap does not start under a limit', { cap: null, cost: 0 }, 100, 0],
  ['three caps of 0.10 fit a limit of 0.30', { cap: 0.1, cost: 0.1 }, 0.3, 3],
]) {
  test(title, async () => {
    const { counts } = await spend([drive, drive, drive], { maxCost });
    assert.deepEqual(counts, [started, 3 - started]);
  });
}

const DRIVE = { cap: 1, cost: 0, group: 'a' };

test('an overspent cap takes room from later drives', async () => {
  const { counts } = await spend([{ cap: 1, cost: 2 }, DRIVE], { jobs: 1, maxCost: 2.5 });
  assert.deepEqual(counts, [1, 1]);
});

test('a budget bounds several approvals together, and counts what they cost', async () => {
  const budget = new Budget(2.5);
  await spend(
    [
      { cap: 1, cost: 0.25 },
      { cap: 1, cost: null },
    ],
    { budget },
  );
  const { counts } = await spend([{ cap: 1, cost: 1 }, DRIVE], { budget });
  assert.deepEqual([counts, budget.spent], [[1, 1], { usd: 1.25, unknown: 1 }]);
});

test('no more drives run at once than there are jobs', async () => {
  assert.equal((await spend([DRIVE, DRIVE, DRIVE], { jobs: 2 })).mostAtOnce, 2);
});

test('no more drives run at once than the limit has caps for', async () => {
  assert.equal((await spend([DRIVE, DRIVE, DRIVE], { maxCost: 2 })).mostAtOnce, 2);
});

test('no drive starts after a request to stop', async () => {
  const stop = new AbortController();
  const spending = { jobs: 1, stopStarting: stop.signal, after: () => stop.abort() };
  assert.deepEqual((await spend([DRIVE, DRIVE], spending)).counts, [1, 1]);
});

test('a reason to stop reaches only the later drives of its group', async () => {
  const drives = [{ ...DRIVE, stop: 'no login' }, { ...DRIVE, group: 'b' }, DRIVE];
  const { stopReasons } = await spend(drives, { jobs: 1 });
  assert.deepEqual(stopReasons, [undefined, undefined, 'no login']);
});

for (const [what, { passes = true, capLater = 1 }, runs] of [
  ['runs once its gate has passed', {}, 1],
  ['is dropped if its gate fails', { passes: false }, 0],
  ['is dropped if its terms have changed', { capLater: 2 }, 0],
]) {
  test(`an approved early offer ${what}`, async () => {
    let [cap, count] = [1, 0];
    const paid = task('paid', {
      gates: () => ({ gate: task('gate', { run: async () => passes, passes: Boolean }) }),
      run: async () => ++count,
      paid: { ...PAID, terms: async () => ({ attempt: 1, cap, group: 'a', conditions: {} }) },
    });
    const build = newBuild();
    await build.offerEarly(paid);
    const { digest, offers } = build.plan([paid]);
    cap = capLater;
    const left = await build.spend([paid], digest, {
      jobs: 1,
      budget: new Budget(),
      stopStarting: new AbortController().signal,
      waitForGates: () => build.resolve(paid),
    });
    assert.deepEqual([offers.length, left, count], [1, [], runs]);
  });
}
