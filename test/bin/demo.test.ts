import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { states } from '../rig/bench.ts';
import { bakeoff } from '../rig/cli.ts';
import { scratch, write } from '../rig/repo.ts';

test('the demo shows every verdict with no sandbox, and never approves a candidate that a person added', async () => {
  const folder = scratch();
  write(folder, { 'notes.txt': 'mine' });
  const first = await bakeoff(folder, ['demo', '--sandbox', 'none']);
  assert.equal(first.code, 0, first.text);
  assert.ok(existsSync(join(folder, first.stdout.match(/Report: (\S+)/)[1])));

  write(folder, { 'bakeoff-demo/candidates.yaml': `candidates: [{key: careful, command: "touch '${folder}/paid'"}]` });
  const second = JSON.parse((await bakeoff(folder, ['demo', '--json', '--sandbox', 'none'])).stdout);
  const verdicts = (key) => ['b1', 'b2', 'b3'].map((bug) => states(second)[`${bug} ${key}`]).join(' ');
  assert.deepEqual(['careful', 'hasty', 'offline', 'reference', 'noop'].map(verdicts), [
    'solved solved solved',
    'solved partial failed',
    'pending pending pending',
    'solved solved solved',
    'failed failed failed',
  ]);
  assert.ok(!existsSync(join(folder, 'paid')));
});
