import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { Repository } from '../../adapters/git/repository.ts';
import { Repo } from '../rig/repo.ts';

test('strings are found as they are written, however many there are', async () => {
  const held = ['a[0] = {b: (c|d)};', '^x*$ + y?', String.raw`"\w\\" <b>`, 'glāze', '-e .'];
  const lacked = Array.from({ length: 250 }, (_, index) => `a.${index}`);
  const repo = new Repo();
  const commit = repo.commit({ 'a.txt': `${held.join('\n')}\nax1\n` });
  const repository = new Repository(join(repo.folder, '.git'));
  assert.deepEqual([...(await repository.findStrings(commit, [...lacked, ...held]))], held);
});
