import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, states } from '../rig/bench.ts';

test('nothing launches without a current approval', async () => {
  const bench = Bench.calc().agent('mine', undefined, { max_cost_usd: 1 });
  for (const command of ['clone', 'install', 'arm', 'prepare', 'audit', 'score', 'summarize', 'status']) {
    assert.equal((await bench.json(command)).code, 0, command);
  }
  const { code, plan } = await bench.json('drive');
  assert.equal(code, 3);
  assert.equal((await bench.json('status')).plan.digest, plan.digest);
  assert.equal((await bench.json('run', '--approve', 'f00d')).code, 3);

  const [candidate] = bench.candidates;
  for (const [holder, key, value] of [
    [candidate, 'max_cost_usd', 5],
    [candidate, 'timeout', '1h'],
    [candidate, 'model', 'dearer'],
    [bench.bugs[0], 'ticket', 'Another ticket, which says in other words that adding is wrong.'],
  ]) {
    const before = holder[key];
    holder[key] = value;
    const refused = await bench.json('run', '--approve', plan.digest);
    assert.deepEqual([refused.code, refused.plan.refusal], [3, 'void'], key);
    holder[key] = before;
  }
  assert.equal((await bench.json('run', '--approve', plan.digest, '--trials', '2')).code, 3);
  assert.deepEqual(bench.launches, []);

  assert.equal((await bench.json('run', '--approve', plan.digest)).code, 0);
  assert.equal((await bench.json('run', '--approve', plan.digest)).code, 3);
  assert.deepEqual(bench.launches, ['mine']);
});

test('an approval that led to a pending cell is used up', async () => {
  const bench = Bench.calc().agent('blocked', 'echo no quota; exit 75');
  const { plan } = await bench.json('run');
  assert.deepEqual(states(await bench.json('run', '--approve', plan.digest)), { 'b1 blocked': 'pending' });
  const again = await bench.json('run', '--approve', plan.digest);
  assert.deepEqual([again.code, again.plan.cells[0].attempt, bench.launches.length], [3, 2, 1]);
});

test('a bug that does not arm blocks only its own cells, and approval outranks the failure', async () => {
  const bench = Bench.calc({ count: 2 }).agent('mine');
  bench.bugs[0].fix_sha = 'abc1234';
  const result = await bench.approve();
  assert.deepEqual([result.code, states(result)], [1, { 'b1 mine': 'blocked', 'b2 mine': 'solved' }]);
  assert.equal(result.bugs[0].reason, 'commit-missing');
  assert.match(result.bugs[0].detail, /manifest\.yaml:\d+: commit abc1234 is not in/);
});

test('the printed plan gives a command that runs it', async () => {
  const bench = Bench.calc().agent('mine');
  const { stdout } = await bench.cli('run');
  const [, ...args] = stdout.trim().split('\n').at(-1).trim().split(' ');
  assert.equal((await bench.raw(...args)).code, 0);
  assert.deepEqual(bench.launches, ['mine']);
});
