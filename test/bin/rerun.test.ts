import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { listFiles } from '../../adapters/folders.ts';
import { Bench, FIX, nodeTest, OUT, ran, states } from '../rig/bench.ts';

/** As careful an edit as can be made: one letter, with the size and the modification time kept. */
function retouch(path) {
  const { atime, mtime } = statSync(path);
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[a-y]/, 'z'));
  utimesSync(path, atime, mtime);
}

function firstFileIn(folder) {
  return join(folder, listFiles(folder, (path) => path === '.git')[0]);
}

test('a run that repeats its last answer still notices every input and output', async () => {
  const bench = Bench.calc({ project: { suite: false, install: 'mkdir vendor && echo abc > vendor/file' } });
  const oracle = { target: 'test/hidden.test.js', inject: 'write' };
  Object.assign(bench.bugs[0], { oracle_from_fix: undefined, oracle_test: 'b1.js', oracle });
  bench.write({ 'projects/calc/b1.js': nodeTest(['adds', 'lib.add(2, 3) === 5']), 'tools/notes': 'mounted' });
  bench.agent('mine', FIX, { mount: ['tools'] });
  await bench.approve();

  const at = (path) => bench.path(`.artifacts/${path}`);
  const changes = [
    [() => retouch(bench.path(`${OUT}/prompts/calc-b1-mine.md`)), 'prepare'],
    [() => retouch(bench.path(`${OUT}/results/cells/calc-b1-mine-single.json`)), 'summarize'],
    [() => retouch(at('attempts/calc/b1/mine/t1/1/verdict-1.json')), 'score'],
    [() => retouch(firstFileIn(at('cache/layers'))), 'install'],
    [() => rmSync(at('cache/snapshots'), { recursive: true }), 'prepare'],
    [() => rmSync(at('cache/records/audit'), { recursive: true }), 'audit'],
    [() => appendFileSync(bench.path('projects/calc/b1.js'), '// more\n'), 'arm'],
    [() => Object.assign(bench.candidates[0], { rehearsal: true }), 'summarize'],
  ];
  for (const [change, rule] of changes) {
    assert.deepEqual(ran(await bench.json('run')), {});
    change();
    assert.equal((await bench.json('run')).ran[rule], 1, String(change));
  }

  const [quiet, repeated] = [await bench.cli('run'), await bench.cli('run')];
  assert.deepEqual(repeated, quiet);
  retouch(bench.path('tools/notes'));
  assert.equal((await bench.cli('run')).code, 3);
  assert.deepEqual([states(await bench.json('run')), bench.launches], [{ 'b1 mine': 'stale' }, ['mine']]);
});
