import assert from 'node:assert/strict';
import { test } from 'node:test';
import { withoutRepeatingMerges } from '../../domain/mining/merges.ts';

/** Which of `changes` are kept, given each commit's parents, newest first. */
function kept(parents, changes) {
  const commits = changes.map((id) => ({ id, parents: parents[id] }));
  return withoutRepeatingMerges(commits, new Map(Object.entries(parents))).map(({ id }) => id);
}

test('the merge of a release branch is no second copy of the fix that it holds', () => {
  const parents = { merge: ['root', 'release'], release: ['root', 'fix'], fix: ['root'], root: [] };
  assert.deepEqual(kept(parents, ['merge', 'release', 'fix']), ['fix']);
});

test('the merge of a branch that only took in the main line counts', () => {
  const parents = {
    merge: ['main', 'update'],
    update: ['test', 'main'],
    test: ['root'],
    main: ['root'],
    root: [],
  };
  assert.deepEqual(kept(parents, ['merge']), ['merge']);
});
