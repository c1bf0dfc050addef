import assert from 'node:assert/strict';
import {
  appendFileSync,
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { listFiles } from '../../adapters/system/folders.ts';
import { Bench, FIX, nodeTest, OUT, ran, states } from '../rig/bench.ts';
import { BIN, bakeoff } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

/** As careful an edit as can be made: one letter, with the size and the modification time kept. */
function retouch(path) {
  const { atime, mtime } = statSync(path);
  writeFileSync(path, readFileSync(path, 'utf8').replace(/[a-y]/, 'z'));
  utimesSync(path, atime, mtime);
}

function firstFileIn(folder) {
  return join(folder, listFiles(folder, (path) => path === '.git')[0]);
}

async function scoredBench() {
  const install = 'mkdir vendor && echo abc > vendor/file';
  const bench = Bench.oracleOnly({ project: { install } });
  const oracle = { target: 'test/hidden.test.js', inject: 'write' };
  Object.assign(bench.bugs[0], { oracle_from_fix: undefined, oracle_test: 'b1.js', oracle });
  bench.write({
    'projects/calc/b1.js': nodeTest(['adds', 'lib.add(2, 3) === 5']),
    'tools/notes': 'mounted',
  });
  await bench.agent('mine', FIX, { mount: ['tools'] }).runAll();
  return bench;
}

/** [what changes, the rule that must run again, how to change it] */
function changesTo(bench) {
  const output = (path) => bench.path(`${OUT}/${path}`);
  const stored = (path) => bench.path(`.artifacts/${path}`);
  const remove = (path) => rmSync(stored(path), { recursive: true });
  const result = output('results/cells/calc-b1-mine-single.json');
  const verdict = stored('attempts/calc/b1/mine/t1/1/verdict-1.json');
  const oracle = bench.path('projects/calc/b1.js');
  return [
    ['an edited prompt', 'prepare', () => retouch(output('prompts/calc-b1-mine.md'))],
    ['an edited result', 'summarize', () => retouch(result)],
    ['an edited verdict', 'score', () => retouch(verdict)],
    ['an edited dependency', 'install', () => retouch(firstFileIn(stored('cache/layers')))],
    ['a deleted snapshot', 'prepare', () => remove('cache/snapshots')],
    ['a deleted audit record', 'audit', () => remove('cache/records/audit')],
    ['an edited oracle', 'arm', () => appendFileSync(oracle, '// more\n')],
    ['a new label', 'summarize', () => Object.assign(bench.candidates[0], { rehearsal: true })],
  ];
}

test('a run after one that had nothing to do', async (t) => {
  const bench = await scoredBench();

  for (const [what, rule, change] of changesTo(bench)) {
    await t.test(`it notices ${what}, and runs ${rule} again`, async () => {
      assert.deepEqual(ran(await bench.json('run')), {});
      change();
      assert.equal((await bench.json('run')).ran[rule], 1);
    });
  }

  await t.test('with nothing changed, it prints the same again', async () => {
    const first = await bench.cli('run');
    assert.deepEqual(await bench.cli('run'), first);
  });

  await t.test('it notices an edited mount, and asks before driving again', async () => {
    retouch(bench.path('tools/notes'));
    assert.equal((await bench.cli('run')).code, 3);
    assert.deepEqual(states(await bench.json('run')), { 'b1 mine': 'stale' });
    assert.deepEqual(bench.launches, ['mine']);
  });
});

test('a --repo-dir that is deleted after two runs is refused by the third', async () => {
  const bench = Bench.oracleOnly();
  const run = () => bench.cli('run', '--candidate', 'noop', '--repo-dir', bench.repo.folder);
  const codes = [(await run()).code, (await run()).code];
  rmSync(bench.repo.folder, { recursive: true });
  assert.deepEqual([...codes, (await run()).code], [0, 0, 2]);
});

test('after an upgrade, the reports are made again', async () => {
  const bench = Bench.oracleOnly().agent('mine');
  await bench.runAll();
  const upgraded = join(scratch(), 'dist');
  cpSync(dirname(BIN), upgraded, { recursive: true });
  write(upgraded, { 'package.json': '{"type": "module"}' });
  for (const name of readdirSync(upgraded).filter((one) => one.endsWith('.js'))) {
    const code = readFileSync(join(upgraded, name), 'utf8');
    write(upgraded, { [name]: code.replaceAll('</title>', ' (new)</title>') });
  }
  const command = [process.execPath, join(upgraded, 'bakeoff.js')];
  const summarize = (...flags) =>
    bakeoff(bench.folder, ['summarize', '--sandbox', 'none', ...flags], {
      command,
      env: bench.variables,
    });
  const codes = [await summarize('--check'), await summarize(), await summarize('--check')];
  assert.deepEqual(
    codes.map(({ code }) => code),
    [1, 0, 0],
  );
});
