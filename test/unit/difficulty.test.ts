import assert from 'node:assert/strict';
import { test } from 'node:test';
import { sizeOfDiff } from '../../domain/judge/size.ts';
import { markdownReport } from '../../domain/report/formats/markdown.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { loadBench, storeAttempt, storeVerdict } from '../rig/ledger.ts';

function diffOf(counts, line = '+total += 1;\n') {
  const files = Object.entries(counts).map(
    ([path, count]) =>
      `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n${line.repeat(count)}`,
  );
  return files.join('');
}

for (const [size, counts, line] of [
  ['small', { 'a.js': 9 }],
  ['medium', { 'a.js': 10 }],
  ['medium', { 'a.js': 20, 'b.py': 19 }],
  ['large', { 'a.js': 40 }, '-total += 1;\n'],
  ['large', { 'a.js': 1, 'b.js': 1, 'c.js': 1 }],
  ['small', { 'a.js': 1, 'README.md': 90, 'CHANGES.rst': 4 }],
  ['small', { 'a.js': 50 }, '+// A comment\n'],
]) {
  test(`${JSON.stringify(counts)} of ${JSON.stringify(line ?? 'code')} is ${size}`, () => {
    assert.equal(sizeOfDiff(diffOf(counts, line)), size);
  });
}

/** The report on one candidate, from the changed lines, day and verdict of each bug. */
async function reportOf(bugs, candidate) {
  const matrix = await loadBench({ count: bugs.length, candidate });
  for (const [index, [lines, fixed_at, quality]] of bugs.entries()) {
    const cell = matrix.cells[index];
    cell.bug.proofs.addDocument('p.json', { real_fix: diffOf({ 'a.js': lines }) });
    storeVerdict(cell, storeAttempt(cell), quality, '', { proof: 'p', fixed_at });
  }
  return readReport(scopeOf(matrix, false));
}

test('a report gives rates by size, and after the whole month of a cutoff', async () => {
  const bugs = [
    [1, '2025-01-01', 'solved'],
    [1, '2026-03-31', 'solved'],
    [1, '2026-04-01', 'failed'],
    [50, '2026-05-01', 'solved'],
    [50, undefined, 'partial'],
  ];
  const report = await reportOf(bugs, { cutoff: '2026-03' });
  const row = '| mine | 67% of 3 | no bug | 50% of 2 | 50% of 2 (after 2026-03) |';
  assert.ok(markdownReport(report).includes(row), markdownReport(report));
  assert.deepEqual(report.summary.warnings, []);
});

test('a cutoff makes no attempt stale', async () => {
  const { cells, bench } = await loadBench({ count: 1 });
  storeVerdict(cells[0], storeAttempt(cells[0]), 'solved');
  const later = await loadBench({
    count: 1,
    root: bench.root,
    candidate: { cutoff: '2026-03-01' },
  });
  assert.equal(readReport(scopeOf(later, false)).evidence[0].state, 'scored');
});

test('when nearly everything is solved, a report says what to mine next', async (t) => {
  const bugs = (lines) => [
    ...Array(4).fill([lines, '2020-01-01', 'solved']),
    [1, '2020-01-01', 'failed'],
  ];
  const warningOf = async (...args) => (await reportOf(...args)).summary.warnings.join();

  await t.test('larger fixes', async () => {
    assert.match(
      await warningOf(bugs(1)),
      /^4 of 5 .*bakeoff mine --size medium,large --limit 20$/,
    );
  });

  await t.test('and newer ones, if the model may have seen these', async () => {
    assert.match(
      await warningOf(bugs(20), { cutoff: '2026-03-01' }),
      /--size large --since 2026-03-01 /,
    );
  });
});
