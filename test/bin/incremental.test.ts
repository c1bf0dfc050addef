import assert from 'node:assert/strict';
import {
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { Bench, FIX, nodeTest, OUT, ran, reportUsage, states } from '../rig/bench.ts';

test('running again with the same settings', async (t) => {
  const settings = { timeout: '90s', env: { A: '1', B: '2' }, protect: ['docs'] };
  const bench = Bench.calc({ project: settings });
  bench.agent('mine', FIX, { timeout: '5m', max_cost_usd: 2, model: 'm', effort: 'low' });
  assert.deepEqual(states(await bench.runAll()), { 'b1 mine': 'solved' });

  await t.test('a second run does nothing', async () => {
    assert.deepEqual(ran(await bench.json('run')), {});
  });

  await t.test('spelling the settings another way changes nothing', async () => {
    const project = { cwd: '.', suite: true, ...bench.project, timeout: 90, env: { B: 2, A: 1 } };
    const manifest = `# A comment\n${stringify({ bugs: bench.bugs, project })}`;
    bench.write({ 'projects/calc/manifest.yaml': manifest });
    bench.frozen = true;
    const again = await bench.json('run');
    assert.deepEqual([again.code, ran(again), bench.launches], [0, {}, ['mine']]);
  });
});

test('editing the oracle after a drive', async (t) => {
  const bench = Bench.oracleOnly().agent('mine');
  const oracle = { target: 'test/hidden.test.js', inject: 'write' };
  Object.assign(bench.bugs[0], { oracle_from_fix: undefined, oracle_test: 'b1.js', oracle });
  bench.write({ 'projects/calc/b1.js': nodeTest(['adds numbers', 'lib.add(2, 3) === 5']) });
  await bench.runAll();
  bench.write({ 'projects/calc/b1.js': nodeTest(['adds digits', "lib.add('2', '3') === 5"]) });

  await t.test('status names the oracle as what changed', async () => {
    assert.deepEqual((await bench.json('status')).cells[0].changed, ['oracle']);
  });

  await t.test('the attempt is scored again by the new oracle', async () => {
    const edited = await bench.json('run');
    assert.deepEqual(ran(edited), { arm: 1, audit: 1, score: 1, summarize: 1 });
    assert.deepEqual(states(edited), { 'b1 mine': 'failed' });
  });

  await t.test('a new oracle command scores it again too', async () => {
    oracle.run = 'node {target}';
    assert.equal((await bench.json('run')).ran.score, 1);
  });

  await t.test('nothing is driven again', () => assert.deepEqual(bench.launches, ['mine']));
});

test('editing a ticket after a drive', async (t) => {
  const bench = Bench.oracleOnly({ count: 2 }).agent('mine');
  await bench.runAll();
  const { ticket } = bench.bugs[0];
  bench.bugs[0].ticket += ' It happens every time.';
  const stale = await bench.json('run');

  await t.test("only that bug's cells are stale, because of the prompt", () => {
    assert.deepEqual(states(stale), { 'b1 mine': 'stale', 'b2 mine': 'solved' });
    assert.deepEqual(stale.cells[0].changed, ['prompt']);
  });

  await t.test('the plan offers to replace the stale attempt', () => {
    assert.deepEqual([stale.code, stale.plan.cells[0].replaces], [3, 'stale']);
  });

  await t.test('the report leaves the stale attempt out', () => {
    const { rollup } = bench.readJson(`${OUT}/report/summary.json`);
    assert.equal(rollup.by_candidate.mine.attempted, 1);
  });

  await t.test('undoing the edit brings the verdict back for free', async () => {
    bench.bugs[0].ticket = ticket;
    const restored = await bench.json('run');
    assert.deepEqual(states(restored), { 'b1 mine': 'solved', 'b2 mine': 'solved' });
    assert.deepEqual([restored.code, restored.ran.score, bench.launches.length], [0, 0, 2]);
  });
});

test('growing the matrix', async (t) => {
  const bench = Bench.oracleOnly({ count: 2 }).agent('one');
  const laterBug = bench.bugs.pop();
  const firstCell = ['--bug', 'b1', '--candidate', 'one'];
  await bench.runAll();

  await t.test('a new candidate adds only its own work', async () => {
    bench.agent('two');
    assert.deepEqual(ran(await bench.json('run')), { prepare: 1, audit: 1 });
    assert.deepEqual(ran(await bench.runAll()), { drive: 1, score: 1, summarize: 1 });
  });

  await t.test('a new bug adds only its own work', async () => {
    bench.bugs.push(laterBug);
    const grown = await bench.json('run');
    assert.deepEqual([grown.ran.install, grown.ran.arm, grown.ran.prepare], [0, 1, 2]);
    assert.equal(grown.plan.cells.length, 2);
  });

  await t.test('more trials drive only the new ones', async () => {
    await bench.runAll(...firstCell, '--trials', '3');
    assert.equal(bench.launches.length, 4);
    await bench.runAll(...firstCell, '--trials', '5');
    assert.equal(bench.launches.length, 6);
  });

  await t.test('a later trial has its own result file', () => {
    assert.ok(existsSync(bench.path(`${OUT}/results/cells/calc-b1-one-single-t5.json`)));
  });
});

const OUTPUTS = [
  { name: 'prompt file', field: 'prompt', rule: 'prepare' },
  { name: 'result file', field: 'score_result', rule: 'summarize' },
];

const DAMAGE = {
  edited: (path) => writeFileSync(path, `${readFileSync(path, 'utf8')} `),
  deleted: (path) => rmSync(path),
  emptied: (path) => writeFileSync(path, ''),
};

test('damaged outputs', async (t) => {
  const bench = Bench.oracleOnly().agent('mine');
  await bench.runAll();
  const handoff = bench.readJson(`${OUT}/prepared/calc-b1-mine.json`);
  const changed = async () => (await bench.json('status')).cells[0].changed;

  for (const { name, field, rule } of OUTPUTS) {
    const path = handoff[field];
    const original = readFileSync(path, 'utf8');
    for (const [how, damage] of Object.entries(DAMAGE)) {
      await t.test(`a ${name} that was ${how} is noticed, and made again`, async () => {
        damage(path);
        assert.deepEqual(await changed(), [name]);
        assert.deepEqual(ran(await bench.json('run')), { [rule]: 1 });
        assert.equal(readFileSync(path, 'utf8'), original);
      });
    }
  }

  await t.test('a link in the place of a result file is not written through', async () => {
    rmSync(handoff.score_result);
    symlinkSync(bench.path('elsewhere'), handoff.score_result);
    await bench.json('summarize', '--stored');
    assert.ok(lstatSync(handoff.score_result).isFile());
    assert.ok(!existsSync(bench.path('elsewhere')));
  });

  await t.test('an edited worktree is noticed, and made again', async () => {
    writeFileSync(join(handoff.worktree, 'lib.js'), 'my own work');
    assert.deepEqual(await changed(), ['worktree']);
    assert.deepEqual(ran(await bench.json('run')), { prepare: 1 });
  });

  await t.test('the edits to the worktree are set aside', () => {
    const [kept] = readdirSync(bench.path('.artifacts/set-aside'));
    assert.equal(bench.read(`.artifacts/set-aside/${kept}/lib.js`), 'my own work');
  });

  await t.test('nothing is driven again', () => assert.deepEqual(bench.launches, ['mine']));

  await t.test('an edited attempt is an error, and is not paid for again', async () => {
    bench.write({ '.artifacts/attempts/calc/b1/mine/t1/1/patch.diff': '' });
    const result = await bench.json('run');
    assert.deepEqual(states(result), { 'b1 mine': 'error' });
    assert.deepEqual([result.code, result.plan.cells], [1, []]);
  });
});

test('deleting the cache and moving the bench', async (t) => {
  const bench = Bench.oracleOnly().agent('mine', FIX, { mount: ['./tools'] });
  bench.write({ 'tools/notes.txt': 'mounted' });
  await bench.runAll();
  rmSync(bench.path('.artifacts/cache'), { recursive: true });

  await t.test('status finds the verdict without the cache', async () => {
    assert.deepEqual(states(await bench.json('status')), { 'b1 mine': 'solved' });
  });

  await t.test('status writes no cache', () => {
    assert.ok(!existsSync(bench.path('.artifacts/cache')));
  });

  await t.test('run arms again, and keeps the verdict', async () => {
    const rebuilt = await bench.json('run');
    assert.deepEqual([rebuilt.code, rebuilt.ran.arm, rebuilt.ran.score], [0, 1, 0]);
  });

  await t.test('a moved bench only prepares again', async () => {
    renameSync(bench.folder, `${bench.folder} moved`);
    bench.folder += ' moved';
    const moved = await bench.json('run');
    assert.deepEqual([moved.code, ran(moved)], [0, { prepare: 1 }]);
    assert.deepEqual(states(moved), { 'b1 mine': 'solved' });
  });

  await t.test('nothing is driven again', () => assert.deepEqual(bench.launches, ['mine']));
});

test('a file that leaves oracle_from_fix is part of the real fix again', async () => {
  const bench = Bench.calc({ project: { suite: false } });
  bench.bugs[0].oracle_from_fix = ['test/add.test.js', 'lib.js'];
  assert.equal((await bench.json('arm')).bugs[0].reason, 'green-at-baseline');
  bench.bugs[0].oracle_from_fix = ['test/add.test.js'];
  assert.equal((await bench.json('arm')).bugs[0].armed, true);
});

test("editing a candidate's price leaves its cell scored, at the new cost", async () => {
  const script = `${FIX}; ${reportUsage({ input_tokens: 1_000_000, output_tokens: 0 })}`;
  const bench = Bench.oracleOnly().agent('mine', script, { price: { input: 1, output: 1 } });
  await bench.runAll();
  bench.candidates[0].price.input = 3;
  const [cell] = (await bench.json('status')).cells;
  assert.deepEqual([cell.state, cell.quality, cell.cost_usd], ['scored', 'solved', 3]);
});

test('the cache does not grow as results and reports are made again', async () => {
  const script = `${FIX}; ${reportUsage({ input_tokens: 1_000_000, output_tokens: 0 })}`;
  const bench = Bench.oracleOnly().agent('mine', script, { price: { input: 1, output: 1 } });
  const listRecords = () =>
    readdirSync(bench.path('.artifacts/cache/records'), { recursive: true });
  await bench.runAll();
  const before = listRecords();
  bench.candidates[0].price.input = 3;
  assert.deepEqual(ran(await bench.json('run')), { summarize: 1 });
  assert.deepEqual(listRecords(), before);
});
