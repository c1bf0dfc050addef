import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readComparison } from '../../domain/report/comparison.ts';
import { standingOf } from '../../domain/report/decision/batches.ts';
import { entrantsOf } from '../../domain/report/decision/outcomes.ts';
import { standingText } from '../../domain/report/decision/sentences.ts';
import { FORMATS } from '../../domain/report/formats/index.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { assertFields } from '../rig/fields.ts';
import { loadBench, storeAttempt, storeScored } from '../rig/ledger.ts';

const usage = (cost_usd) => ({ input_tokens: null, output_tokens: null, cost_usd });

/** Each candidate has a character for each bug: 1 solved, 0 failed, k killed, e an error. */
async function scopeWith(field) {
  const [candidate, ...others] = Object.keys(field).map((key) => ({ key }));
  const count = field[candidate.key].results.length;
  const matrix = await loadBench({ count, candidate, others });
  for (const cell of matrix.cells) {
    const { results, cost = 1, lostCost = cost } = field[cell.candidate.key];
    const result = results[matrix.bugs.indexOf(cell.bug)];
    if (result === 'k') storeAttempt(cell, { ended: 'interrupted', usage: usage(lostCost) });
    else if (result === 'e') storeScored(cell, null, { usage: usage(lostCost) });
    else storeScored(cell, result === '1' ? 'solved' : 'failed', { usage: usage(cost) });
  }
  return scopeOf(matrix, false);
}

const reportOn = async (field) => readReport(await scopeWith(field));
const summaryOf = async (field) => (await reportOn(field)).summary;

test('a leader that lost the hard bugs', async (t) => {
  const report = await reportOn({
    fragile: { results: '11111kkkkkee', cost: 0.1, lostCost: 20 },
    steady: { results: '111111111111', cost: 15 },
  });
  const { recommendation, advice, lost, warnings, rollup } = report.summary;

  await t.test('is not advised', () => {
    assertFields(recommendation, { candidate: 'fragile', decided: false, more_bugs: null });
    assertFields(recommendation.if_lost_failed, { candidate: 'steady', bugs: 12 });
    assert.match(advice[0], /^We cannot tell yet/);
    assert.doesNotMatch(advice.join(), /solved 100%/);
  });

  await t.test('keeps its rate', () => assert.equal(rollup.by_candidate.fragile.rate, 1));
  await t.test('does not make the bugs look easy', () => assert.deepEqual(warnings, []));

  await t.test('has its lost cells in the first lines of every format', () => {
    assertFields(lost.by_candidate.fragile, { cells: 7, cost_usd: 140 });
    assert.match(advice[1], /^7 cells were lost .* \$140\.00: 7 of fragile/);
    for (const name of ['report.md', 'report.html', 'deck.slidey.json', 'summary.json'])
      assert.match(FORMATS[name](report).toString(), /7 cells were lost/, name);
  });
});

test('a lead that survives a lost cell of unknown cost is decided', async () => {
  const { recommendation, advice } = await summaryOf({
    cheap: { results: '11111111111k', cost: 1, lostCost: null },
    dear: { results: '111111111111', cost: 30 },
  });
  assertFields(recommendation, { candidate: 'cheap', decided: true, if_lost_failed: null });
  assert.match(advice[1], /^1 cell was lost .* at an unknown cost/);
});

test('a lead that lost cells weaken is only a best bet', async () => {
  const { recommendation, advice } = await summaryOf({
    first: { results: '11111kk' },
    second: { results: '1000011' },
  });
  assertFields(recommendation, { candidate: 'first', decided: false });
  assert.match(advice.join('\n'), /^Best bet: first.*\n2 cells.*\nIf lost cells .* first is/);
});

test('bugs that everybody lost are reported, and count against nobody', async () => {
  const { recommendation, lost } = await summaryOf({
    first: { results: '11111kkkk', lostCost: 90 },
    second: { results: '10000kkkk' },
  });
  assert.deepEqual([recommendation.decided, lost.cells], [true, 8]);
});

test("a third candidate's lost cells do not hide the bugs that the leader failed", async () => {
  const { recommendation } = await summaryOf({
    weak: { results: '111111111111000000', cost: 0.1 },
    strong: { results: '111111111111111111', cost: 12 },
    fragile: { results: '111111111111kkkkkk', cost: 4 },
  });
  assertFields(recommendation, { candidate: 'weak', decided: false });
  assert.equal(recommendation.if_lost_failed.candidate, 'strong');
});

test('no sign test is won by losing the bugs that the rival solved', async () => {
  const scope = await scopeWith({
    fragile: { results: '111111kkkkkk' },
    steady: { results: '000000111111' },
  });
  assertFields(readComparison(scope, ...scope.matrix.candidates), { wins: 6, winner: null });
  assert.match(readReport(scope).summary.pairs[0].sentence, /cannot tell yet.*lost cells/);
});

test('--until-decided drops nobody for a lead that is owed to lost cells', async () => {
  const { evidence } = await reportOn({
    fragile: { results: '1111111111kkkkkkkk', cost: 0.1, lostCost: 20 },
    steady: { results: '111111111111111111', cost: 20 },
  });
  const standing = standingOf(entrantsOf(evidence), 50);
  assertFields(standing, { contenders: ['fragile', 'steady'], isSettled: false });
  assert.match(standingText(standing), /lost cells left out/);
});
