import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { costOf, costOfSpending, formatUsd } from '../../domain/evidence/cost.ts';
import { figuresOf, rollupOf } from '../../domain/report/figures.ts';
import { assertFields } from '../rig/fields.ts';
import { loadCells, storeAttempt, storeScored } from '../rig/ledger.ts';

const PRICE = { input: 3, cached_input: 0.3, cache_write: 3.75, output: 15 };
const USAGE = {
  input_tokens: 1300,
  cached_input_tokens: 1000,
  cache_write_tokens: 200,
  output_tokens: 50,
  cost_usd: null,
};

for (const [title, usage, price, usd, basis] of [
  ['a billed cost is preferred to the price', { ...USAGE, cost_usd: 2 }, PRICE, 2, 'reported'],
  ['a reported cost of 0 is a cost', { ...USAGE, cost_usd: 0 }, PRICE, 0, 'reported'],
  ['each kind of token has its own price', USAGE, PRICE, 0.0021, 'computed'],
  ['the cache is priced as input by default', USAGE, { input: 3, output: 15 }, 0.00465, 'computed'],
  ['with no price, the cost is unknown', USAGE, undefined, null, 'unknown'],
  ['with no usage, the cost is unknown', null, PRICE, null, 'unknown'],
  [
    'with no count of output, the cost is unknown',
    { ...USAGE, output_tokens: null },
    PRICE,
    null,
    'unknown',
  ],
]) {
  test(title, () => assert.deepEqual(costOfSpending({ usage }, price), { usd, basis }));
}

for (const [origin, ended, usd, basis] of [
  ['control', 'finished', 0, 'free'],
  ['agent', 'pending', 0, 'free'],
  ['agent', 'interrupted', null, 'unknown'],
]) {
  test(`with no usage, the cost of the ${origin}'s ${ended} attempt is ${basis}`, () => {
    assert.deepEqual(
      costOf({ origin, ended, usage: null, key: { inputs: {} } }, { price: PRICE }),
      { usd, basis },
    );
  });
}

test('amounts under ten cents are shown with up to four decimals', () => {
  assert.deepEqual([0, 0.0021, 0.1].map(formatUsd), ['$0.00', '$0.0021', '$0.10']);
});

const costing = (usd) => ({ usage: { ...USAGE, cost_usd: usd } });

function figuresFor(cells) {
  const evidence = cells.flatMap((cell) => readEvidence(cell) ?? []);
  return figuresOf(cells[0].candidate, cells, evidence, new Map(), 2);
}

/** The first bug is solved in one of two trials, and the second in its only trial. */
async function unevenTrials() {
  const cells = await loadCells({ trials: 2 });
  storeScored(cells[0], 'solved', { seconds: 10, ...costing(1) });
  storeScored(cells[1], 'failed', { seconds: 20, ...costing(2) });
  storeScored(cells[2], 'solved', { seconds: 90, ...costing(4) });
  return figuresFor(cells);
}

test('a pending cell is left out of the solve rate', () => {
  const cells = ['solved', 'partial', 'failed', 'pending', null].map((quality) => ({ quality }));
  assertFields(rollupOf(cells), { n: 4, attempted: 3, pending: 1, solve_rate: 0.333 });
});

test("the rate averages each bug's trials first", async () => {
  assertFields(await unevenTrials(), { bugs: 2, rate: 0.75, solve_rate: 0.667 });
});

test('pass@k counts only the bugs that have k trials', async () => {
  assertFields(await unevenTrials(), {
    pass_at_k: { 1: 0.75, 2: 1 },
    pass_all_k: { 1: 0.75, 2: 0 },
  });
});

test("the cost of a solve includes the failures, and averages a bug's trials first", async () => {
  assertFields(await unevenTrials(), { cost_usd: 7, cost_per_solve_usd: 3.66666667 });
});

test('time and tokens are medians', async () => {
  assertFields(await unevenTrials(), { median_seconds: 20, median_tokens: 1350 });
});

test('an attempt that no longer counts is still in the cost', async () => {
  const cells = await loadCells();
  storeAttempt(cells[0], { ended: 'interrupted', ...costing(2) });
  storeScored(cells[0], 'solved', costing(1));
  assertFields(figuresFor(cells), { attempted: 1, cost_usd: 3 });
});

test('one unknown cost makes the total unknown', async () => {
  const cells = await loadCells();
  storeScored(cells[0], 'solved', costing(1));
  storeScored(cells[1], 'solved');
  assertFields(figuresFor(cells), {
    cost_usd: null,
    cost_per_solve_usd: null,
    known_cost_usd: 1,
    unknown_cost_attempts: 1,
  });
});

test('a candidate with no scored cell has no rate', async () => {
  const cells = await loadCells();
  storeAttempt(cells[0]);
  assertFields(figuresFor(cells), { stale: 1, rate: null, interval: null });
});

test('a $15 model, and then a $1 model under the same key', async () => {
  const usage = {
    ...USAGE,
    input_tokens: 0,
    cached_input_tokens: 0,
    cache_write_tokens: 0,
    output_tokens: 1e6,
  };
  const priced = (model, output) => ({ model, price: { input: 0, output } });
  const [dear] = await loadCells({ candidate: priced('dear', 15) });
  storeScored(dear, 'solved', { usage });
  const cells = await loadCells({ root: dear.bench.root, candidate: priced('cheap', 1) });
  storeScored(cells[0], 'solved', { usage });
  assertFields(figuresFor(cells), { cost_usd: 16, cost_per_solve_usd: 1 });
});
