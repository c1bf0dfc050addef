import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Bench, FIX, OUT, ran, states } from '../rig/bench.ts';
import { scratch } from '../rig/repo.ts';

test('a tree edited by hand is imported, scored and shown', async () => {
  const bench = Bench.calc({ candidates: [{ key: 'ide', agent: 'manual' }] });
  bench.bugs[0].ticket += ' \x1b[2J';
  const folder = join(scratch(), 'copy');
  assert.equal((await bench.cli('prepare', '--to', folder)).code, 0);
  assert.ok(!existsSync(join(folder, 'test/add.test.js')));
  assert.equal((await bench.cli('prepare', '--to', folder)).code, 2);
  assert.equal((await bench.cli('score', '--tree', scratch())).code, 2);
  assert.deepEqual((await bench.json('run')).plan.cells, []);

  execSync(FIX, { cwd: folder });
  assert.deepEqual(states(await bench.json('score', '--tree', folder)), { 'b1 ide': 'solved' });
  assert.deepEqual(ran(await bench.json('score', '--tree', folder)), {});
  assert.equal(bench.readJson(`${OUT}/results/cells/calc-b1-ide-single.json`).imported, true);
  assert.match((await bench.cli('show', 'b1', 'ide')).stdout, /solved[\s\S]*five\. \^\[\[2J[\s\S]*\+.*right \+ left/);
});

test('gc frees what is unused, and never an attempt', async () => {
  const bench = Bench.calc({ project: { install: 'head -c 1000000 /dev/zero > big' } }).agent('mine');
  await bench.approve();
  bench.project.install = 'touch small';
  await bench.cli('run');
  const gc = async (...flags) => JSON.parse((await bench.raw('gc', '--json', ...flags)).stdout).freed_bytes;
  const planned = await gc('--dry-run');
  assert.ok(planned > 1e6);
  assert.equal(await gc(), planned);
  assert.deepEqual(ran(await bench.json('run')), {});
  await gc('--all');
  assert.deepEqual([states(await bench.json('run')), bench.launches], [{ 'b1 mine': 'solved' }, ['mine']]);
});
