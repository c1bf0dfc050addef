import assert from 'node:assert/strict';
import { existsSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { stringify } from 'yaml';
import { Bench, calcRepo, nodeTest, OUT, ran, states } from '../rig/bench.ts';

test('a second run does nothing, however the same settings are spelt', async () => {
  const bench = Bench.calc({ project: { timeout: '90s', env: { A: '1', B: '2' }, protect: ['docs'] } });
  bench.agent('mine', undefined, { timeout: '5m', max_cost_usd: 2, model: 'm', effort: 'low' });
  assert.deepEqual(states(await bench.approve()), { 'b1 mine': 'solved' });
  assert.deepEqual(ran(await bench.json('run')), {});

  const project = { cwd: '.', suite: true, ...bench.project, timeout: 90, env: { B: 2, A: 1 } };
  bench.write({ 'projects/calc/manifest.yaml': `# A comment\n${stringify({ bugs: bench.bugs, project })}` });
  bench.frozen = true;
  const again = await bench.json('run');
  assert.deepEqual([again.code, ran(again), bench.launches], [0, {}, ['mine']]);
});

test('an edited oracle or command re-scores, and drives nothing', async () => {
  const bench = Bench.calc().agent('mine');
  const oracle = { target: 'test/hidden.test.js', inject: 'write' };
  Object.assign(bench.bugs[0], { oracle_from_fix: undefined, oracle_test: 'b1.js', oracle });
  bench.write({ 'projects/calc/b1.js': nodeTest(['adds numbers', 'lib.add(2, 3) === 5']) });
  await bench.approve();

  bench.write({ 'projects/calc/b1.js': nodeTest(['adds digits', "lib.add('2', '3') === 5"]) });
  assert.deepEqual((await bench.json('status')).cells[0].changed, ['oracle']);
  const edited = await bench.json('run');
  assert.deepEqual(ran(edited), { arm: 1, audit: 1, score: 1, summarize: 1 });
  assert.deepEqual(states(edited), { 'b1 mine': 'failed' });

  oracle.run = 'node {target}';
  assert.equal((await bench.json('run')).ran.score, 1);
  assert.deepEqual(bench.launches, ['mine']);
});

test("an edited ticket makes only that bug's cells stale, until the edit is undone", async () => {
  const bench = Bench.calc({ count: 2 }).agent('mine');
  await bench.approve();
  const { ticket } = bench.bugs[0];
  bench.bugs[0].ticket += ' It happens every time.';
  const stale = await bench.json('run');
  assert.deepEqual(states(stale), { 'b1 mine': 'stale', 'b2 mine': 'solved' });
  assert.deepEqual([stale.code, stale.cells[0].changed, stale.plan.cells[0].replaces], [3, ['prompt'], 'stale']);
  assert.equal(bench.readJson(`${OUT}/report/summary.json`).rollup.by_candidate.mine.attempted, 1);

  bench.bugs[0].ticket = ticket;
  const restored = await bench.json('run');
  assert.deepEqual(states(restored), { 'b1 mine': 'solved', 'b2 mine': 'solved' });
  assert.deepEqual([restored.code, restored.ran.score, bench.launches.length], [0, 0, 2]);
});

test('a new candidate, bug or trial adds only its own work', async () => {
  const { repo, bugs } = calcRepo();
  const bench = new Bench({ repo, bugs: [bugs[0]] }).agent('one');
  await bench.approve();

  bench.agent('two');
  assert.deepEqual(ran(await bench.json('run')), { prepare: 1, audit: 1 });
  assert.deepEqual(ran(await bench.approve()), { drive: 1, score: 1, summarize: 1 });

  bench.bugs.push(bugs[1]);
  const grown = await bench.json('run');
  assert.deepEqual([grown.ran.install, grown.ran.arm, grown.ran.prepare, grown.plan.cells.length], [0, 1, 2, 2]);

  const one = ['--bug', 'b1', '--candidate', 'one'];
  await bench.approve(...one, '--trials', '3');
  assert.equal(bench.launches.length, 4);
  await bench.approve(...one, '--trials', '5');
  assert.equal(bench.launches.length, 6);
  assert.ok(existsSync(bench.path(`${OUT}/results/cells/calc-b1-one-single-t5.json`)));
});

test('an edited or deleted output is noticed, and made again for free', async () => {
  const bench = Bench.calc().agent('mine');
  await bench.approve();
  const handoff = bench.readJson(`${OUT}/prepared/calc-b1-mine.json`);
  const changed = async () => (await bench.json('status')).cells[0].changed;

  for (const [path, name, rule] of [
    [handoff.prompt, 'prompt file', 'prepare'],
    [handoff.score_result, 'result file', 'summarize'],
  ]) {
    const original = readFileSync(path, 'utf8');
    for (const damage of [() => writeFileSync(path, `${original} `), () => rmSync(path)]) {
      damage();
      assert.deepEqual(await changed(), [name]);
      assert.deepEqual(ran(await bench.json('run')), { [rule]: 1 });
      assert.equal(readFileSync(path, 'utf8'), original);
    }
  }

  writeFileSync(join(handoff.worktree, 'lib.js'), 'my own work');
  assert.deepEqual(await changed(), ['worktree']);
  assert.deepEqual(ran(await bench.json('run')), { prepare: 1 });
  const [kept] = readdirSync(bench.path('.artifacts/set-aside'));
  assert.equal(bench.read(`.artifacts/set-aside/${kept}/lib.js`), 'my own work');
  assert.deepEqual(bench.launches, ['mine']);
});

test('deleting the cache or moving the bench loses no attempt', async () => {
  const bench = Bench.calc().agent('mine', undefined, { mount: ['./tools'] });
  bench.write({ 'tools/notes.txt': 'mounted' });
  await bench.approve();

  rmSync(bench.path('.artifacts/cache'), { recursive: true });
  assert.deepEqual(states(await bench.json('status')), { 'b1 mine': 'solved' });
  assert.ok(!existsSync(bench.path('.artifacts/cache')), 'status only reads');
  const rebuilt = await bench.json('run');
  assert.deepEqual([rebuilt.code, rebuilt.ran.arm, rebuilt.ran.score], [0, 1, 0]);

  renameSync(bench.folder, `${bench.folder} moved`);
  bench.folder += ' moved';
  const moved = await bench.json('run');
  assert.deepEqual([moved.code, ran(moved), states(moved)], [0, { prepare: 1 }, { 'b1 mine': 'solved' }]);
  assert.deepEqual(bench.launches, ['mine']);
});

test('an edited attempt is an error, and is not paid for again', async () => {
  const bench = Bench.calc().agent('mine');
  await bench.approve();
  bench.write({ '.artifacts/attempts/calc/b1/mine/t1/1/patch.diff': '' });
  const result = await bench.json('run');
  assert.deepEqual([result.code, states(result), result.plan.cells], [1, { 'b1 mine': 'error' }, []]);
});

test('a file that leaves oracle_from_fix is part of the real fix again', async () => {
  const bench = Bench.calc();
  bench.bugs[0].oracle_from_fix = ['test/add.test.js', 'lib.js'];
  assert.equal((await bench.json('arm')).bugs[0].reason, 'green-at-baseline');
  bench.bugs[0].oracle_from_fix = ['test/add.test.js'];
  assert.equal((await bench.json('arm')).bugs[0].armed, true);
});
