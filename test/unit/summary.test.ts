import assert from 'node:assert/strict';
import { test } from 'node:test';
import { markdownReport } from '../../domain/report/formats/markdown.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { projectRow } from '../../domain/report/set-up.ts';
import { readReport } from '../../domain/report/summary.ts';
import { assertFields } from '../rig/fields.ts';
import { loadBench, storeAttempt, storeScored, storeVerdict } from '../rig/ledger.ts';

const REFERENCE = { key: 'reference', agent: 'reference', command: undefined };
const QUALITIES = { 1: 'solved', 0: 'failed' };

/** For each candidate, a character for each bug: 1 is solved, 0 failed, and "." not attempted. */
async function reportOn(results, count) {
  const keys = Object.keys(results).slice(1);
  const others = keys.map((key) => (key === 'reference' ? REFERENCE : { key }));
  const matrix = await loadBench({ count, others });
  for (const cell of matrix.cells) {
    const quality = QUALITIES[results[cell.candidate.key][matrix.bugs.indexOf(cell.bug)]];
    if (quality) storeScored(cell, quality);
  }
  return readReport(scopeOf(matrix, false));
}

test('the headline leaves the controls out', async () => {
  const { summary } = await reportOn({ mine: '110', other: '011', reference: '111' }, 3);
  assert.equal(summary.headline, 'calc bake-off: 4/6 attempted solved');
});

test('a candidate that a budget stopped', async (t) => {
  const report = await reportOn({ mine: '111', other: '101', stopped: '11.' }, 3);

  await t.test('its row says what it did not attempt', () => {
    assert.match(markdownReport(report), /^\| stopped \| 100% .*\| 1 not attempted \|/m);
  });

  await t.test('not everybody solved the bug that it did not reach', () => {
    const caveats = report.summary.bugs.map(({ caveats }) => caveats.join());
    assert.deepEqual(caveats, ['everybody solved it', '', '']);
  });
});

test('bugs that only the controls ran add nothing to what can be detected', async () => {
  const { summary } = await reportOn({ mine: '110', other: '011', reference: '1'.repeat(12) }, 12);
  assert.match(summary.power, /there are 3\./);
});

test('failures are counted by kind', async () => {
  const cases = [
    ['failed', 'oracle-failed', { patch: '' }],
    ['failed', 'load-error', {}],
    ['failed', 'build-failed', {}],
    ['failed', 'oracle-failed', {}],
    ['partial', 'broke-other-tests', {}],
    ['failed', 'load-error', { ended: 'timeout' }],
    ['solved', 'passed', { ended: 'budget' }],
  ];
  const matrix = await loadBench({ count: cases.length });
  for (const [index, [quality, reason, fields]] of cases.entries()) {
    const cell = matrix.cells[index];
    storeVerdict(cell, storeAttempt(cell, fields), quality, reason);
  }
  assert.deepEqual(readReport(scopeOf(matrix, false)).summary.rollup.by_candidate.mine.failures, {
    no_change: 1,
    does_not_build: 2,
    wrong_fix: 1,
    broke_other_tests: 1,
    hit_its_cap: 1,
  });
});

test('the report names what was compared, and when', async () => {
  const candidate = { model: 'large-2', effort: 'high', files: { 'AGENTS.md': null } };
  const matrix = await loadBench({ candidate });
  storeScored(matrix.cells[0], 'solved', { cli_version: '1.2.3' });
  const text = markdownReport(readReport(scopeOf(matrix, false)));
  assert.match(text, /\| mine \| command \| large-2 \| high \| 1\.2\.3 \| removes AGENTS\.md \|/);
  assert.match(text, /The attempts were made on 20\d\d-\d\d-\d\d\./);
});

test('a candidate whose cells are all pending has the reason in its row', async () => {
  const matrix = await loadBench({});
  storeAttempt(matrix.cells[0], { ended: 'pending', reason: 'no login' });
  assert.match(markdownReport(readReport(scopeOf(matrix, false))), /^\| mine .*pending: no login/m);
});

for (const [repo, repository] of [
  ['https://me:secret@example.invalid/team/calc.git?token=secret', 'example.invalid/team/calc'],
  ['git@example.invalid:team/calc.git', 'example.invalid/team/calc'],
  ['ssh://git@example.invalid:22/team/calc', 'example.invalid/team/calc'],
  ['/home/me/code/calc', 'calc'],
  ['file:///home/me/code/calc', 'calc'],
]) {
  test(`a report shows ${repo} as ${repository}`, () => {
    assertFields(projectRow({ id: 'calc', repo }, []), { repository });
  });
}
