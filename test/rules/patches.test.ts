import assert from 'node:assert/strict';
import { statSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, FIX, states } from '../rig/bench.ts';
import { needs } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

const HUGE_BYTES = 11_000_000;

const ATTEMPTS = {
  forced: `${FIX}; mkdir hidden; echo 1 > hidden/d.txt; git add -f hidden`,
  venv: `${FIX}; mkdir -p env/lib/site-packages; touch env/pyvenv.cfg env/lib/site-packages/a.py`,
  huge: `${FIX}; head -c ${HUGE_BYTES} /dev/zero > huge`,
  folder: `${FIX}; rm notes; mkdir notes; echo 1 > notes/a`,
};

test('right fixes, with other things left beside them', needs('bwrap'), async (t) => {
  const files = { '.gitignore': 'hidden\n', notes: 'old\n' };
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

  await t.test('an imported folder with an oversized file is scored', async () => {
    const tree = scratch();
    const selection = ['--bug', 'b1', '--candidate', 'person'];
    await bench.agent('person').cli('prepare', ...selection, '--to', tree);
    write(tree, { 'lib.js': 'exports.add = (a, b) => a + b;', huge: Buffer.alloc(HUGE_BYTES) });
    const scored = await bench.json('score', ...selection, '--tree', tree);
    assert.deepEqual(states(scored), { 'b1 person': 'solved' });
  });
});
