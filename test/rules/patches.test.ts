import assert from 'node:assert/strict';
import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { needs, until } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const HUGE_BYTES = 11_000_000;

const LONG_NAME = 'd'.repeat(200);

const ATTEMPTS = {
  forced: `${FIX}; mkdir hidden; echo 1 > hidden/d.txt; git add -f hidden`,
  venv: `${FIX}; mkdir -p env/lib/site-packages; touch env/pyvenv.cfg env/lib/site-packages/a.py`,
  huge: `${FIX}; head -c ${HUGE_BYTES} /dev/zero > huge`,
  latin: `${FIX}; touch "$(printf 'caf\\351.txt')"`,
  deep: `${FIX}; mkdir -p ${`${LONG_NAME}/`.repeat(30)}`,
  folder: `${FIX}; rm notes; mkdir notes; echo 1 > notes/a`,
  moved: `${FIX}; mkdir docs; mv notes docs/`,
  renamed: `git mv guide manual && ${FIX}`,
};

test('right fixes, with other things left beside them', needs('bwrap'), async (t) => {
  const files = { '.gitignore': 'hidden\n', notes: 'old\n', 'guide/a': 'old\n' };
  const bench = Bench.oracleOnly({ sandbox: 'bubblewrap', files });
  for (const [key, script] of Object.entries(ATTEMPTS)) bench.agent(key, script);
  const result = await bench.runAll();

  for (const key of Object.keys(ATTEMPTS)) {
    await t.test(`the attempt "${key}" is solved`, () => {
      assert.equal(states(result)[`b1 ${key}`], 'solved');
    });
  }

  await t.test('a file that was added by force is in the patch', () => {
    assert.match(bench.attempt('forced', { file: 'patch.diff' }), /hidden\/d\.txt/);
  });

  await t.test('a file that did not fit is set aside', () => {
    const folder = bench.attempt('huge').set_aside;
    assert.equal(statSync(bench.path(`${folder}/huge`)).size, HUGE_BYTES);
  });

  await t.test('what was left out is among the ignored changes', () => {
    const listed = result.cells.map((cell) => cell.ignored_changes);
    assert.deepEqual(listed, [
      [],
      ['env/'],
      ['huge'],
      ['caf\uFFFD.txt'],
      [Array(4).fill(LONG_NAME).join('/')],
      [],
      [],
      [],
    ]);
  });

  await t.test('show says why it was left out', async () => {
    const { stdout } = await bench.cli('show', 'b1', 'venv');
    assert.match(stdout, /Left out: env\/ \(a virtual environment\)/);
  });

  await t.test('an imported folder with an oversized file is scored', async () => {
    const tree = scratch();
    const selection = ['--bug', 'b1', '--candidate', 'person'];
    await bench.agent('person').cli('prepare', ...selection, '--to', tree);
    write(tree, { 'lib.js': 'exports.add = (a, b) => a + b;', huge: Buffer.alloc(HUGE_BYTES) });
    const scored = await bench.json('score', ...selection, '--tree', tree);
    assert.deepEqual(states(scored), { 'b1 person': 'solved' });
  });
});

test('a crashed drive lists what was left out, and no package that it did not change', async () => {
  const ready = join(scratch(), 'ready');
  const install = 'mkdir node_modules; touch node_modules/changed node_modules/same';
  const bench = Bench.oracleOnly({ project: { install } });
  bench.agent('mine', `echo 1 > node_modules/changed; touch a.o '${ready}'; sleep 60`);
  const { plan } = await bench.json('run');
  const { child, done } = bench.start('run', '--approve', plan.digest);
  await until(() => existsSync(ready));
  child.kill('SIGKILL');
  await done;
  await bench.cli('run');
  assert.deepEqual(bench.attempt('mine').left_out, ['node_modules/changed', 'a.o']);
});
