import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { Bench, states } from '../rig/bench.ts';
import { git } from '../rig/repo.ts';
import { cloneOf, putInGit } from '../rig/team.ts';

test('a bench that was written by hand', async (t) => {
  const bench = Bench.oracleOnly().agent('mine');
  await bench.runAll();
  putInGit(bench);

  await t.test('git takes only its attempts', () => {
    const files = git(bench.folder, 'ls-files', '.artifacts').split('\n');
    const others = files.filter((path) => !path.startsWith('.artifacts/attempts/'));
    assert.deepEqual(others, ['.artifacts/.gitignore']);
  });

  await t.test('a fresh clone shows its verdicts, with no repository', async () => {
    rmSync(bench.repo.folder, { recursive: true });
    assert.deepEqual(states(await cloneOf(bench).json('status')), { 'b1 mine': 'solved' });
  });
});
