import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { listFiles } from '../../adapters/system/folders.ts';
import { Bench, nodeTest, OUT, TICKETS } from '../rig/bench.ts';
import { Repo } from '../rig/repo.ts';

const latin1 = (text) => Buffer.from(text, 'latin1');
const library = (sum) => latin1(`// café\nexports.add = (left, right) => ${sum};\n`);

test('patches to a file in Latin-1', async (t) => {
  const repo = new Repo();
  repo.commit({ 'lib.js': library('left - right'), '.npmrc': latin1('# café\n') });
  const fix_sha = repo.commit({
    'lib.js': library('Number(left) + Number(right)'),
    'test/add.test.js': nodeTest(['adds two small numbers', 'lib.add(2, 3) === 5']),
  });
  const bugs = [{ id: 'b1', fix_sha, ticket: TICKETS.b1, oracle_from_fix: 'test' }];
  const bench = new Bench({ repo, bugs, project: { suite: false, install: 'npm install -v' } });
  await bench.agent('mine', "LC_ALL=C sed -i 's/left - right/right + left/' lib.js").runAll();
  const assertKept = (base64) => assert.ok(Buffer.from(base64, 'base64').includes(latin1('café')));

  await t.test('the stored real fix keeps its bytes, and the page spells them out', () => {
    const proofs = '.artifacts/attempts/calc/b1/_proofs';
    assertKept(bench.readJson(`${proofs}/${readdirSync(bench.path(proofs))[0]}`).real_fix_base64);
    assert.match(bench.read(`${OUT}/report/report.html`), /caf\\xe9/);
    assert.doesNotMatch(bench.read(`${OUT}/report/report.html`), /\uFFFD/);
  });

  await t.test('ATIF keeps them', async () => {
    await bench.json('export', 'atif', 'atif');
    const { patch, patch_base64 } = bench.readJson('atif/calc__b1/mine.t1.json').extra;
    assert.equal(patch, null);
    assertKept(patch_base64);
  });

  await t.test('Harbor keeps them', async () => {
    await bench.json('export', 'harbor', 'tasks');
    const task = bench.path('tasks/calc__b1');
    const kept = listFiles(task).filter((path) =>
      readFileSync(`${task}/${path}`).includes(latin1('café')),
    );
    assert.deepEqual(kept.filter((path) => !path.startsWith('tests/')).sort(), [
      'environment/install/.npmrc',
      'environment/repo/.npmrc',
      'environment/repo/lib.js',
      'solution/fix.patch',
    ]);
  });

  await t.test('SWE-bench refuses them by name', async () => {
    const { error } = await bench.json('export', 'swe-bench', 'rows.jsonl');
    assert.match(error, /b1 is not UTF-8/);
  });
});
