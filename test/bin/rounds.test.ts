import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench, FIX, OUT, reportUsage, states } from '../rig/bench.ts';
import { git, scratch } from '../rig/repo.ts';

test('a round drives afresh, once, and the trend fails on an agent that got worse', async () => {
  const worse = join(scratch(), 'worse');
  const bench = Bench.oracleOnly().agent('mine', `[ -e '${worse}' ] && exit 0; ${FIX}`);
  const trials = ['--trials', '6'];
  await bench.runAll(...trials);
  assert.equal((await bench.cli('trend', '--check')).code, 0);
  writeFileSync(worse, '');

  const asked = await bench.json('run', '--round', 'Feb', ...trials);
  assert.deepEqual([asked.code, asked.plan.cells[0].round, bench.launches.length], [3, 'feb', 6]);
  const report = () => bench.readJson(`${OUT}/report/summary.json`).rollup.by_candidate.mine;
  assert.equal(report().rate, 1);
  await bench.cli('run', '--round', 'feb', ...trials, '--approve', asked.plan.digest);
  assert.equal((await bench.cli('run', '--round', 'FEB', ...trials)).code, 0);
  assert.deepEqual([bench.launches.length, report().rate], [12, 0]);

  assert.deepEqual(states(await bench.json('status')), { 'b1 mine': 'failed' });
  assert.deepEqual(states(await bench.json('status', '--round', 'first')), { 'b1 mine': 'solved' });
  assert.equal((await bench.cli('summarize', '--check')).code, 0);
  const { code, stdout } = await bench.cli('trend', '--check');
  assert.equal(code, 1);
  assert.match(stdout, /Alarm: mine is worse in round feb/);
  assert.match((await bench.cli('run', '--round', '../x')).stderr, /Give up to 40 letters/);
});

test('clones that drove the same round merge, and each cell counts once', async () => {
  const script = `${FIX}; ${reportUsage({ cost_usd: 1 })}`;
  const bench = Bench.oracleOnly().agent('mine', script, { max_cost_usd: 2 });
  bench.save();
  const [ours, theirs] = [bench.folder, join(scratch(), 'clone')];
  const commit = (folder) => {
    git(folder, 'add', '.');
    git(folder, 'commit', '-qm', 'Add');
  };
  git(ours, 'init', '-qb', 'main');
  commit(ours);
  git(ours, 'clone', '-q', ours, theirs);
  for (const folder of [theirs, ours]) {
    bench.folder = folder;
    await bench.runAll('--round', 'feb');
    commit(folder);
  }
  git(ours, 'pull', '-q', '--no-rebase', '--no-edit', theirs, 'main');

  const [{ round, bugs, cost_usd, spent_usd }] = (await bench.json('trend')).candidates[0].rounds;
  assert.deepEqual([round, bugs, cost_usd, spent_usd], ['feb', 1, 1, 2]);
});
