import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { cellOf } from '../../domain/bench/cell.ts';
import { formatUsd } from '../../domain/evidence/cost.ts';
import { FORMATS } from '../../domain/report/formats/index.ts';
import { percent } from '../../domain/report/numbers.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { tablesOf } from '../../domain/report/tables/index.ts';
import { loadBench, storeAttempt, storeFlags, storeScored } from '../rig/ledger.ts';

const KEYS = ['ant', 'bee', 'cat'];
const BUGS = 8;

const costing = (usd) => ({
  usage: {
    input_tokens: 1,
    cached_input_tokens: 0,
    cache_write_tokens: 0,
    output_tokens: 1,
    cost_usd: usd,
  },
});

const history = fc.record({
  fate: fc.constantFrom(...Array(12).fill('scored'), 'replaced', 'replaced', 'killed', 'missing'),
  quality: fc.constantFrom('solved', 'solved', 'partial', 'failed'),
  isFlagged: fc.constantFrom(false, false, true),
  usd: fc.integer({ min: 1, max: 300 }).map((cents) => cents / 100),
  lostUsd: fc.constantFrom(null, 9),
});

const benches = fc.record({
  count: fc.constantFrom('solved', 'clean'),
  histories: fc.array(history, { minLength: BUGS * KEYS.length, maxLength: BUGS * KEYS.length }),
});

async function reportOn({ count, histories }) {
  const [candidate, ...others] = KEYS.map((key) => ({ key }));
  const matrix = await loadBench({ candidate, others, count: BUGS, decision: { count } });
  const scored = [];
  for (const [index, cell] of matrix.cells.entries()) {
    const { fate, quality, isFlagged, usd, lostUsd } = histories[index];
    if (fate === 'replaced' || fate === 'killed')
      storeAttempt(cell, { ended: 'interrupted', ...costing(lostUsd) });
    if (fate === 'killed' || fate === 'missing') continue;
    storeScored(cell, quality, costing(usd));
    storeFlags(cell, isFlagged ? ['leftover'] : []);
    const counts = quality === 'solved' && !(count === 'clean' && isFlagged);
    scored.push({ key: cell.candidate.key, bug: cell.bug.id, usd, solved: Number(counts) });
  }
  return { report: readReport(scopeOf(matrix, false)), scored };
}

/** By plain arithmetic on what was stored. */
function expectedOf({ candidate, compared }, standings, scored) {
  const field = compared ? standings.filter((one) => one.compared) : [{ candidate }];
  const isShared = (bug) =>
    field.every((one) => scored.some((cell) => cell.key === one.candidate && cell.bug === bug));
  const own = scored.filter(({ key, bug }) => key === candidate && isShared(bug));
  const mean = (name) => own.reduce((sum, cell) => sum + cell[name], 0) / own.length;
  return { rate: mean('solved'), cost: mean('usd') };
}

function assertAgreement({ report, scored }) {
  const { summary } = report;
  const tables = tablesOf(summary);
  const rowOf = (title, key) =>
    tables.find((table) => table.title === title)?.rows.find(([name]) => name === key);
  for (const standing of summary.standings) {
    const { candidate, rate, cost_per_bug_usd: cost } = standing;
    const expected = expectedOf(standing, summary.standings, scored);
    assert.ok(Math.abs(rate - expected.rate) + Math.abs(cost - expected.cost) < 2e-4, candidate);
    assert.equal(rowOf('Cost', candidate)[1], formatUsd(cost));
    const odds = rowOf('Who is the best value', candidate);
    if (odds) assert.deepEqual(odds.slice(2, 4), [percent(rate), formatUsd(cost)]);
    if (rowOf('Solve rates', candidate)[1] !== percent(rate))
      assert.match(tables.find(({ title }) => title === 'Solve rates').note, /unlike those of/);
    const plotted = `${candidate}: ${percent(rate)} at ${formatUsd(cost)}`;
    assert.ok(FORMATS['report.html'](report).includes(plotted), plotted);
  }
  const sentence = summary.advice.find((line) => line.includes(' of them at '));
  if (!sentence) return;
  const [{ rate, cost_per_bug_usd: cost }] = summary.standings;
  assert.ok(
    sentence.endsWith(`solved ${percent(rate)} of them at ${formatUsd(cost)} a bug.`),
    sentence,
  );
}

test('the advice, the plot and the tables agree, whatever was replaced, killed or missing', () =>
  fc.assert(
    fc.asyncProperty(benches, async (bench) => assertAgreement(await reportOn(bench))),
    { seed: 1, numRuns: 15, endOnFailure: true },
  ));

test('a cost has no more zeros than cents need', () => {
  assert.deepEqual([0.05, 0.036, 0.0058, 0.5, 0].map(formatUsd), [
    '$0.05',
    '$0.036',
    '$0.0058',
    '$0.50',
    '$0.00',
  ]);
});

test('with only the controls, the advice says whether the bench works', async () => {
  const adviceWith = async (noop) => {
    const matrix = await loadBench({});
    const qualities = { reference: 'solved', noop };
    for (const control of matrix.known.filter(({ key }) => key in qualities))
      storeScored(cellOf(matrix.bugs[0], control, 1), qualities[control.key]);
    return readReport(scopeOf(matrix, false)).summary.advice.join(' ');
  };
  assert.match(await adviceWith('failed'), /The bench works/);
  assert.doesNotMatch(await adviceWith('solved'), /The bench works/);
});
