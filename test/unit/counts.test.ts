import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { addReview, readReview } from '../../domain/evidence/patch-notes.ts';
import { markdownReport } from '../../domain/report/formats/markdown.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { assertFields } from '../rig/fields.ts';
import { loadBench, storeFlags, storeScored } from '../rig/ledger.ts';

const DECISIONS = { a: 'accepted', r: 'rejected' };

/** A character for each bug: 0 failed; else solved, and f flagged, a accepted or r rejected. */
async function reportOn(results, count) {
  const matrix = await loadBench({ count: 6, others: [{ key: 'other' }], decision: { count } });
  for (const cell of matrix.cells) {
    const result = results[cell.candidate.key][matrix.bugs.indexOf(cell.bug)];
    storeScored(cell, result === '0' ? 'failed' : 'solved');
    storeFlags(cell, result === 'f' ? ['leftover'] : []);
    if (DECISIONS[result]) addReview(readEvidence(cell), DECISIONS[result], '');
  }
  return readReport(scopeOf(matrix, false));
}

const FLAGGED = { mine: 'fff111', other: '111110' };
const REVIEWED = { mine: 'rrraaa', other: 'aaaaa0' };

test('by default flags do not count, and the report says that they would change the answer', async () => {
  const report = await reportOn(FLAGGED);
  const { recommendation, other_counts, advice } = report.summary;
  assert.equal(recommendation.candidate, 'mine');
  assertFields(other_counts[0], { count: 'clean', candidate: 'other' });
  assert.match(advice.at(-1), /^Counting only patches with no flag changes the answer: other is/);
  assert.match(
    markdownReport(report),
    /\| mine \| 100% \| 50% \| none reviewed \| 3 of 6 \| 6 \(2\) \|/,
  );
});

for (const [count, results] of [
  ['clean', FLAGGED],
  ['accepted', REVIEWED],
]) {
  test(`with "count: ${count}" the recommendation changes, and the solve rate does not`, async () => {
    const { recommendation, other_counts, rollup } = (await reportOn(results, count)).summary;
    assert.deepEqual([recommendation.candidate, rollup.by_candidate.mine.rate], ['other', 1]);
    assertFields(other_counts[0], { count: 'solved', candidate: 'mine' });
  });
}

test('the share accepted is of those reviewed', async () => {
  const { rollup, other_counts } = (await reportOn({ mine: 'raaa11', other: '000111' })).summary;
  assertFields(rollup.by_candidate.mine, { reviewed: 4, accepted: 3, accepted_share: 0.75 });
  assert.deepEqual(other_counts, []);
});

test('a bug with a patch still to review is left out for everybody', async () => {
  const { summary } = await reportOn({ mine: 'aaaaaa', other: 'aaaaa1' }, 'accepted');
  assert.equal(summary.recommendation.bugs, 5);
  assert.match(summary.advice.join(), /leaves out 1 bug: .* 1 solved patch to go/);
});

test('nobody wins for having been reviewed first', async () => {
  const { summary } = await reportOn({ mine: 'aaaaaa', other: '111111' }, 'accepted');
  assert.equal(summary.recommendation, null);
  assert.match(summary.advice.join(), /6 solved patches to go/);
});

test('a patch that has not been looked at is not called clean', async () => {
  const matrix = await loadBench({});
  storeScored(matrix.cells[0], 'solved');
  const { mine } = readReport(scopeOf(matrix, false)).summary.rollup.by_candidate;
  assert.deepEqual([mine.clean_rate, /not checked for flags/.test(mine.caveats)], [null, true]);
});

test('the newest review counts, and only for the patch that it saw', async () => {
  const [cell] = (await loadBench({})).cells;
  storeScored(cell, 'solved');
  const evidence = readEvidence(cell);
  addReview(evidence, 'rejected', 'no');
  addReview(evidence, 'accepted', '');
  assert.equal(readReview(evidence).decision, 'accepted');
  assert.equal(readReview({ ...evidence, attempt: { patch: 'another' } }), undefined);
});

test('a report says when the suite was off, and only then', async () => {
  const reportWith = async (bug) => {
    const matrix = await loadBench({ bug });
    storeScored(matrix.cells[0], 'solved');
    storeScored(matrix.cells[1], 'partial');
    return markdownReport(readReport(scopeOf(matrix, false)));
  };
  assert.match(
    await reportWith({ suite: false }),
    /suite was off for 2 of 2 bugs.*"Broke other tests" counts only.*\| suite off \|/s,
  );
  assert.doesNotMatch(await reportWith({}), /suite (was )?off/);
});
