import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';

const FREE_COMMANDS = 'clone install arm prepare audit score summarize status'.split(' ');
const OTHER_TICKET = 'Another ticket, which says in other words that adding is wrong.';

/** Runs with an approval while one setting has another value. */
async function runWithEdit(bench, digest, [holder, key, value]) {
  const original = holder[key];
  holder[key] = value;
  const result = await bench.json('run', '--approve', digest);
  holder[key] = original;
  return result;
}

test('approving one drive', async (t) => {
  const bench = Bench.oracleOnly().agent('mine', FIX, { max_cost_usd: 1 });
  const [candidate] = bench.candidates;
  const edits = [
    [candidate, 'max_cost_usd', 5],
    [candidate, 'timeout', '1h'],
    [candidate, 'model', 'dearer'],
    [bench.bugs[0], 'ticket', OTHER_TICKET],
  ];

  for (const command of FREE_COMMANDS) {
    await t.test(`${command} needs no approval`, async () => {
      assert.equal((await bench.json(command)).code, 0);
    });
  }

  const { code, plan } = await bench.json('drive');
  await t.test('drive asks for approval', () => assert.equal(code, 3));

  await t.test('status shows the same plan', async () => {
    assert.equal((await bench.json('status')).plan.digest, plan.digest);
  });

  await t.test('a wrong digest is refused', async () => {
    assert.equal((await bench.json('run', '--approve', 'f00d')).code, 3);
  });

  for (const edit of edits) {
    await t.test(`changing ${edit[1]} voids the approval`, async () => {
      const refused = await runWithEdit(bench, plan.digest, edit);
      assert.deepEqual([refused.code, refused.plan.refusal], [3, 'void']);
    });
  }

  await t.test('the approval does not cover more trials', async () => {
    assert.equal((await bench.json('run', '--approve', plan.digest, '--trials', '2')).code, 3);
  });

  await t.test('nothing launches without a current approval', () => {
    assert.deepEqual(bench.launches, []);
  });

  await t.test('a current approval works exactly once', async () => {
    assert.equal((await bench.json('run', '--approve', plan.digest)).code, 0);
    assert.equal((await bench.json('run', '--approve', plan.digest)).code, 3);
    assert.deepEqual(bench.launches, ['mine']);
  });
});

test('an approval that led to a pending cell is used up', async () => {
  const bench = Bench.oracleOnly().agent('blocked', 'echo no quota; exit 75');
  const { plan } = await bench.json('run');
  const first = await bench.json('run', '--approve', plan.digest);
  assert.deepEqual(states(first), { 'b1 blocked': 'pending' });
  const again = await bench.json('run', '--approve', plan.digest);
  assert.deepEqual([again.code, again.plan.cells[0].attempt, bench.launches.length], [3, 2, 1]);
});

test('a bug whose commit is missing', async (t) => {
  const bench = Bench.oracleOnly({ count: 2 }).agent('mine');
  bench.bugs[0].fix_sha = 'abc1234';
  const asked = await bench.json('run');
  const result = await bench.json('run', '--approve', asked.plan.digest);

  await t.test('the need for approval outranks the failure in the exit code', () => {
    assert.deepEqual([asked.code, result.code], [3, 1]);
  });

  await t.test('only its own cells are blocked', () => {
    assert.deepEqual(states(result), { 'b1 mine': 'blocked', 'b2 mine': 'solved' });
  });

  await t.test('the reason names the commit and its line in the manifest', () => {
    assert.equal(result.bugs[0].reason, 'commit-missing');
    assert.match(result.bugs[0].detail, /manifest\.yaml:\d+: commit abc1234 is not in/);
  });
});

test('the printed plan gives a command that runs it', async () => {
  const bench = Bench.oracleOnly().agent('mine');
  const { stdout } = await bench.cli('run');
  const lastLine = stdout.trim().split('\n').at(-1);
  const [, ...args] = lastLine.trim().split(' ');
  assert.equal((await bench.raw(...args)).code, 0);
  assert.deepEqual(bench.launches, ['mine']);
});
