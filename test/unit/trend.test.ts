import assert from 'node:assert/strict';
import { test } from 'node:test';
import { htmlReport } from '../../domain/report/formats/html/page.ts';
import { markdownReport } from '../../domain/report/formats/markdown.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { contrastOf, findCostRise, findFall } from '../../domain/report/trend/alarm.ts';
import { alarmShare } from '../bench/trend.ts';
import { loadBench, storeAttempt, storeScored } from '../rig/ledger.ts';

/** A round of `tasks` in which the first `solved` pass. */
function round(solved, { tasks = 40, cost = 1 } = {}) {
  const result = (task) => ({ passes: Number(task < solved), trials: 1, cost });
  return new Map(Array.from({ length: tasks }, (_, task) => [task, result(task)]));
}

test('an unchanged agent seldom raises the alarm, and a fall of 20 points mostly does', () => {
  assert.ok(alarmShare({ benches: 100, before: 1, after: 11, points: 0 }) <= 0.05);
  for (const before of [1, 2, 10])
    assert.ok(alarmShare({ benches: 100, before, after: 2, points: 20 }) >= 0.8, `${before}`);
});

test('p is exact: a sign test for two rounds, and a third for each task of three', () => {
  assert.equal(contrastOf([round(5)], [round(0)]).p, 1 / 32);
  assert.ok(Math.abs(contrastOf([round(3), round(3)], [round(0)]).p - 1 / 27) < 1e-12);
});

test('a recovery ends the alarm, a fall after a rise raises it, and new hard tasks do not', () => {
  assert.ok(findFall([round(30), round(30), round(0)]));
  assert.equal(findFall([round(30), round(30), round(0), round(30)]), undefined);
  assert.ok(findFall([round(10), round(10), round(10), round(35), round(18)]));
  assert.equal(findFall([round(30), round(30, { tasks: 200 })]), undefined);
});

test('cost has risen only if too many tasks cost more for chance', () => {
  const rise = (tasks, cost) => findCostRise([round(0, { tasks }), round(0, { tasks, cost })]);
  assert.deepEqual(rise(10, 2), { tasks: 10, cost_before_usd: 1, cost_usd: 2 });
  assert.deepEqual([rise(4, 2), rise(10, 1), rise(10, null)], [undefined, undefined, undefined]);
});

/** Stores each round on ten bugs, a month apart, and reports on the bench as the last left it. */
async function reportAfter(...rounds) {
  let options = { count: 10 };
  for (const [index, { quality, fields, ...changes }] of rounds.entries()) {
    const { bench, cells } = await loadBench({ ...options, ...changes });
    options = { ...options, ...changes, root: bench.root, round: undefined };
    const claimed = {
      started_at: `2027-0${index + 1}-01T00:00:00.000Z`,
      cli_version: `1.${index}`,
    };
    for (const cell of cells) {
      if (quality) storeScored(cell, quality, { claimed, usage: USAGE, ...fields });
      else storeAttempt(cell, { claimed, ended: 'pending', reason: 'the key has expired' });
    }
  }
  return readReport(scopeOf(await loadBench(options), false));
}

const USAGE = { input_tokens: 7, output_tokens: 3, cost_usd: 1 };

test('the newest round is reported by its time, and older ones count whatever has changed', async () => {
  const report = await reportAfter(
    { round: 'z', quality: 'solved', candidate: { model: 'old' } },
    { round: 'a', quality: 'failed', candidate: { model: 'new' }, count: 11 },
  );
  const { rollup, trend } = report.summary;
  assert.deepEqual([rollup.by_candidate.mine.rate, rollup.by_candidate.mine.cost_usd], [0, 21]);
  const [before, after] = trend.candidates[0].rounds;
  assert.deepEqual(
    [trend.alarm, before.rate, after.lost.length, after.added],
    [true, 1, 10, ['b11']],
  );
  assert.deepEqual(after.changed, [
    { what: 'model', from: 'old', to: 'new' },
    { what: 'CLI version', from: '1.0', to: '1.1' },
  ]);
  assert.match(markdownReport(report), /This is round a\..*Alarm: mine is worse.*## Rounds/s);
  assert.match(String(htmlReport(report)), /id="trend".*<circle.*<rect/s);
});

test('tasks whose ticket or oracle was edited raise no alarm', async () => {
  for (const bug of [{ ticket: 'Sums are off.' }, { oracle_from_fix: ['harder.test.js'] }]) {
    const { summary } = await reportAfter(
      { quality: 'solved' },
      { round: 'b', quality: 'failed', bug },
    );
    const { lost, edited } = summary.trend.candidates[0].rounds[1];
    assert.deepEqual([summary.trend.alarm, lost, edited.length], [false, [], 10]);
  }
});

test('a round of pending cells is named, and replaces no result', async () => {
  const { summary } = await reportAfter({ quality: 'solved' }, { round: 'b' });
  assert.deepEqual([summary.rollup.by_candidate.mine.rate, summary.trend.alarm], [1, false]);
  assert.match(summary.warnings[0], /no result in round b: 10 pending \(the key has expired\)/);
});

test('a timeout stays a failure of its round when the cap is raised', async () => {
  const { summary } = await reportAfter(
    { quality: 'failed', fields: { ended: 'timeout' } },
    { round: 'b', quality: 'solved', candidate: { timeout: '120s' } },
  );
  assert.equal(summary.trend.candidates[0].rounds[1].won.length, 10);
});

test('a bench with no round has no trend in its reports', async () => {
  const report = await reportAfter({ quality: 'solved' });
  assert.doesNotMatch(JSON.stringify(report.summary) + htmlReport(report), /trend|\bround\b/);
});
