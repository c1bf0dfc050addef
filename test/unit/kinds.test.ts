import assert from 'node:assert/strict';
import { test } from 'node:test';
import { FORMATS } from '../../domain/report/formats/index.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { terminalText } from '../../domain/report/terminal-text.ts';
import { assertFields } from '../rig/fields.ts';
import { loadBench, storeAttempt, storeFlags, storeVerdict } from '../rig/ledger.ts';

const PROOF = { real_fix: '', fail_to_pass: ['a', 'b', 'c', 'd'] };

function storeJudged(cell, quality, reason, fields = {}) {
  const { proofs } = cell.bug;
  if (!proofs.names.includes('proof.json')) proofs.addDocument('proof.json', PROOF);
  const judged = { proof: 'proof', evidence: 'per-test', tests_from: 'fix', ...fields };
  storeVerdict(cell, storeAttempt(cell, { usage: { cost_usd: 1 } }), quality, reason, judged);
  storeFlags(cell);
}

/** "mine" solves all but the last of eight, and the others only the first. */
async function reportOn(kinds, failed = ['a']) {
  const others = ['second', 'third', 'fourth'].map((key) => ({ key }));
  const decision = { baseline: 'second', bugs_per_month: 10 };
  const matrix = await loadBench({ count: 8, kinds, others, decision });
  for (const cell of matrix.cells) {
    const isSolved = matrix.bugs.indexOf(cell.bug) < (cell.candidate.key === 'mine' ? 7 : 1);
    if (isSolved) storeJudged(cell, 'solved', 'passed');
    else storeJudged(cell, 'failed', 'oracle-failed', { failed });
  }
  const report = readReport(scopeOf(matrix, false));
  return { summary: report.summary, render: (name) => FORMATS[name](report).toString() };
}

test('a report on fixes and features', async (t) => {
  const { summary, render } = await reportOn([
    ...Array(4).fill('fix'),
    ...Array(4).fill('feature'),
  ]);

  await t.test('gives the rate on each kind', () => {
    const { fix, feature } = summary.rollup.by_candidate.mine.by_kind;
    assert.deepEqual([fix.rate, feature.rate, summary.kinds], [1, 0.75, { fix: 4, feature: 4 }]);
    assert.match(render('report.md'), /^\| mine \| 100% of 4 \| 75% of 4 \| 88% of 8 \|$/m);
  });

  await t.test('prints both rates, and the share', () => {
    assert.match(
      terminalText(summary),
      /^mine solved 100% of 4 fixes and 75% of 4 features\. Where it failed, it passed 75% of/m,
    );
  });

  await t.test('ends a row of the CSV with the share and the kind', () => {
    assert.match(
      render('report.csv'),
      /,review,fail_to_pass_share,kind,cause\ncalc,b1,.*,,fix,[a-z-]*\n/,
    );
    assert.match(render('report.csv'), /^calc,b8,.*,0\.75,feature,incomplete$/m);
  });

  await t.test('has slides that hold their tables', () => {
    const tables = JSON.parse(render('deck.slidey.json')).scenes.filter(({ columns }) => columns);
    assert.ok(tables.some(({ title }) => title === 'By kind'));
    for (const { columns, rows } of tables)
      assert.ok(columns.length <= 6 && rows.every(({ cells }) => cells.length === columns.length));
  });
});

test('a report on features never speaks of a bug or a fix', async () => {
  const { summary, render } = await reportOn(Array(8).fill('feature'));
  const page = render('report.html').replace(/<(style|script)>[\s\S]*?<\/\1>|<[^>]*>/g, ' ');
  for (const text of [render('report.md'), render('deck.slidey.json'), page, terminalText(summary)])
    assert.deepEqual(text.match(/.{0,30}\b(?<!--)(bugs?|fix(es|ed)?)\b/gi), null);
});

test('a report on fixes speaks of no task or kind', async () => {
  const { summary, render } = await reportOn([], PROOF.fail_to_pass);
  for (const text of [render('report.md'), terminalText(summary)])
    assert.doesNotMatch(text, /\b(tasks?|kind|features?|solutions?|fail-to-pass)\b/i);
  assert.doesNotMatch(render('report.html'), /It passed/);
});

test('a report on fixes gives the share once a failed attempt passed a test', async () => {
  const { render } = await reportOn([]);
  assert.match(render('report.md'), /^\| second \| 75% \| 7 of 7 \|$/m);
  assert.match(render('report.html'), /It passed 3 of 4 fail-to-pass tests/);
});

test('the share of the fail-to-pass tests that an attempt passed', async (t) => {
  const all = PROOF.fail_to_pass;
  const cases = [
    [0.75, 'failed', 'oracle-failed', { failed: ['a'] }],
    [0.25, 'failed', 'oracle-failed', { failed: ['a', 'b', 'c'] }],
    [0.5, 'failed', 'oracle-failed', { failed: ['a'], flaky: ['b', 'c'] }],
    [null, 'solved', 'passed', {}],
    [0, 'failed', 'build-failed', { failed: all }],
    [null, 'failed', 'timeout', { failed: all }],
    [null, 'failed', 'oracle-failed', { failed: all, evidence: 'exit-code' }],
    [null, 'failed', 'patch-too-large', {}],
  ];
  const matrix = await loadBench({ count: 4, trials: 2 });
  const cells = matrix.bugs.flatMap((bug) => matrix.cells.filter((cell) => cell.bug === bug));
  for (const [index, [, ...verdict]] of cases.entries()) storeJudged(cells[index], ...verdict);
  const { summary } = readReport(scopeOf(matrix, false));

  await t.test('is null unless it failed with results for its tests', () => {
    const shares = summary.cells.map((cell) => cell.fail_to_pass_share);
    assert.deepEqual(
      shares,
      cases.map(([share]) => share),
    );
  });

  await t.test("is averaged over each bug's trials first", () => {
    assertFields(summary.rollup.by_candidate.mine, {
      fail_to_pass_share: 0.3333,
      fail_to_pass_attempts: 4,
    });
  });
});
