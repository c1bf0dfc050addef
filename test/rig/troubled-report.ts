import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { addToSeries } from '../../domain/evidence/numbered.ts';
import { addReview, flagInputs } from '../../domain/evidence/patch-notes.ts';
import { htmlReport } from '../../domain/report/formats/html/page.ts';
import { scopeOf } from '../../domain/report/scope.ts';
import { readReport } from '../../domain/report/summary.ts';
import { patchOf } from './large-report.ts';
import { loadBench, storeAttempt, storeVerdict } from './ledger.ts';

const JUDGED = { proof: 'proof', evidence: 'per-test', tests_from: 'baseline' };

function score(cell, quality, fields = {}) {
  const usage = { cost_usd: cell.candidate.key === 'best' ? 0.42 : 0.05 };
  const entry = storeAttempt(cell, { patch: patchOf(3, 1), usage, ...fields });
  storeVerdict(cell, entry, quality, quality ? 'judged' : 'the disk was full', {
    ...JUDGED,
    failed: quality === 'failed' ? ['<b>sums</b>'] : [],
  });
}

function flagLine(cell, line) {
  const { entry, verdict } = readEvidence(cell);
  addToSeries(cell.bench.ledger, entry, 'flags', {
    key: { rule: 'flag', version: 1, inputs: flagInputs(cell.bug, verdict) },
    flags: [{ kind: 'leftover', path: 'lib.js', line, detail: 'adds debug output' }],
    footprint: { files: 1, lines: 6000 },
    real_fix_footprint: { files: 1, lines: 2 },
    regression_test: 'none',
  });
}

/** What is stored of each cell that is out of the ordinary. */
const TROUBLES = {
  'best b1': (cell) => {
    storeAttempt(cell, { ended: 'interrupted', reason: 'killed' });
    score(cell, 'solved');
  },
  'best b2': (cell) => {
    score(cell, 'solved');
    addReview(readEvidence(cell), 'rejected', '<img src=x> hides the fault');
  },
  'best b3': (cell) => {
    score(cell, 'failed');
    score(cell, 'solved');
  },
  'best b5': (cell) => {
    score(cell, 'solved', { patch: patchOf(6000, 1) });
    flagLine(cell, 3000);
  },
  'best b7': (cell) => score(cell, 'failed'),
  'twin-a b2': (cell) => score(cell, 'failed', { patch: '' }),
  'twin-b b3': (cell) => score(cell, 'failed', { patch: '' }),
  'twin-b b7': (cell) => score(cell, null),
  'twin-a b8': (cell) => storeAttempt(cell),
  'absent b1': (cell) => storeAttempt(cell, { ended: 'pending', reason: 'no key' }),
  'absent b2': (cell) => storeAttempt(cell, { ended: 'pending', reason: 'no quota' }),
};

function store(cell) {
  const { key } = cell.candidate;
  const number = Number(cell.bug.id.slice(1));
  const trouble = TROUBLES[`${key} ${cell.bug.id}`];
  if (trouble) trouble(cell);
  else if (key !== 'absent' && number <= 6)
    score(cell, key === 'best' || number === 1 ? 'solved' : 'failed');
}

/** A page with replaced, killed, missing, rejected, stale and pending attempts. Six tasks are shared. */
export async function troubledReportUrl(count) {
  const matrix = await loadBench({
    count: 8,
    kinds: [...Array(5).fill('fix'), 'feature'],
    bug: { title: 'Unbroken'.repeat(30) },
    candidate: { key: 'best' },
    others: ['twin-a', 'twin-b', 'absent'].map((key) => ({ key })),
    decision: { count },
  });
  for (const bug of matrix.bugs)
    bug.proofs.addDocument('proof.json', {
      real_fix: patchOf(2, "'real'"),
      fail_to_pass: ['<b>sums</b>'],
    });
  for (const cell of matrix.cells) store(cell);
  const path = join(matrix.bench.root, 'report.html');
  writeFileSync(path, htmlReport(readReport(scopeOf(matrix, false))));
  return pathToFileURL(path).href;
}
