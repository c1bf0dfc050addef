import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench, FIX, OUT, ran, states } from '../rig/bench.ts';
import { scratch } from '../rig/repo.ts';

test('a tree edited by hand', async (t) => {
  const bench = Bench.oracleOnly({ candidates: [{ key: 'ide', agent: 'manual' }] });
  bench.bugs[0].ticket += ' \x1b[2J';
  const folder = join(scratch(), 'copy');

  await t.test('prepare --to makes a copy without the oracle', async () => {
    assert.equal((await bench.cli('prepare', '--to', folder)).code, 0);
    assert.ok(!existsSync(join(folder, 'test/add.test.js')));
  });

  await t.test('prepare --to refuses a folder that is in use', async () => {
    assert.equal((await bench.cli('prepare', '--to', folder)).code, 2);
  });

  await t.test('score --tree refuses an empty folder', async () => {
    assert.equal((await bench.cli('score', '--tree', scratch())).code, 2);
  });

  await t.test('run plans no drive for a manual candidate', async () => {
    assert.deepEqual((await bench.json('run')).plan.cells, []);
  });

  await t.test('score --tree scores the edits', async () => {
    execSync(FIX, { cwd: folder });
    assert.deepEqual(states(await bench.json('score', '--tree', folder)), { 'b1 ide': 'solved' });
  });

  await t.test('scoring the same tree again does nothing', async () => {
    assert.deepEqual(ran(await bench.json('score', '--tree', folder)), {});
  });

  await t.test('the result is marked as imported', () => {
    assert.equal(bench.readJson(`${OUT}/results/cells/calc-b1-ide-single.json`).imported, true);
  });

  await t.test(
    'show prints the verdict, the ticket with escapes as text, and the patch',
    async () => {
      const { stdout } = await bench.cli('show', 'b1', 'ide');
      assert.match(stdout, /solved[\s\S]*five\. \^\[\[2J[\s\S]*\+.*right \+ left/);
    },
  );
});

async function bytesFreed(bench, ...flags) {
  const { stdout } = await bench.raw('gc', '--json', ...flags);
  return JSON.parse(stdout).freed_bytes;
}

test('gc after the install command changed', async (t) => {
  const bench = Bench.oracleOnly({ project: { install: 'head -c 1000000 /dev/zero > big' } });
  await bench.agent('mine').runAll();
  bench.project.install = 'touch small';
  await bench.cli('run');
  const planned = await bytesFreed(bench, '--dry-run');

  await t.test('--dry-run counts the unused install', () => assert.ok(planned > 1e6));

  await t.test('it frees what --dry-run counted', async () => {
    assert.equal(await bytesFreed(bench), planned);
  });

  await t.test('it keeps what is in use', async () => {
    assert.deepEqual(ran(await bench.json('run')), {});
  });

  await t.test('--all keeps the attempts', async () => {
    await bytesFreed(bench, '--all');
    assert.deepEqual(states(await bench.json('run')), { 'b1 mine': 'solved' });
    assert.deepEqual(bench.launches, ['mine']);
  });
});
