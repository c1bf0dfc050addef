import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { claimOf, closeEntry, openEntry } from '../../domain/attempt/record.ts';
import { openBench } from '../../domain/bench/bench.ts';
import { loadMatrix } from '../../domain/bench/matrix.ts';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { judgingInputs } from '../../domain/evidence/judging-inputs.ts';
import { addToSeries } from '../../domain/evidence/numbered.ts';
import { flagInputs } from '../../domain/evidence/patch-notes.ts';
import { scratch } from './repo.ts';

const COMMITS = { fix: 'f'.repeat(40), baseline: 'b'.repeat(40), parent: 'b'.repeat(40) };
const RESOLVED = { commits: COMMITS, baseline: 'a'.repeat(40) };
const PROJECT = { id: 'calc', repo: '.', runner: 'node-test' };
const BUG = {
  fix_sha: COMMITS.fix,
  title: 'Sums are wrong',
  ticket: 'Adding 1 and 2 gives 4.',
  oracle_from_fix: ['sum.test.js'],
};
const CANDIDATE = {
  key: 'mine',
  agent: 'command',
  command: 'true',
  timeout: '60s',
  max_cost_usd: 1,
};

/** Parsing a manifest is slow, so the benches share the cache that remembers the result. */
const sharedCache = scratch();

function newBench() {
  const root = scratch();
  mkdirSync(join(root, '.artifacts'));
  symlinkSync(sharedCache, join(root, '.artifacts/cache'));
  return root;
}

/** Writes a bench of two bugs and one candidate, and loads it afresh. It needs no repository. */
export async function loadCells(options = {}) {
  return (await loadBench(options)).cells;
}

/** The same as a matrix, with `count` bugs of these `kinds`, and a candidate for each of `others` too. */
export async function loadBench(options) {
  const {
    root = newBench(),
    bug = {},
    candidate = {},
    others = [],
    count = 2,
    kinds = [],
    trials = 1,
    decision,
    ladders,
    round,
  } = options;
  const bugs = Array.from({ length: count }, (_, index) => ({
    id: `b${index + 1}`,
    ...BUG,
    ...bug,
    kind: kinds[index],
  }));
  const candidates = [candidate, ...others].map((own) => ({ ...CANDIDATE, ...own }));
  mkdirSync(join(root, 'projects/calc'), { recursive: true });
  writeFileSync(
    join(root, 'projects/calc/manifest.yaml'),
    JSON.stringify({ project: PROJECT, bugs }),
  );
  writeFileSync(join(root, 'candidates.yaml'), JSON.stringify({ candidates, decision, ladders }));
  return loadMatrix(openBench(root), { trials, round });
}

export function agentClaim(cell) {
  return claimOf(cell, RESOLVED, { origin: 'agent', isolation: 'bubblewrap' });
}

export function storeAttempt(cell, { patch = '+a change\n', claimed, ...fields } = {}) {
  const claim = { ...agentClaim(cell), ...claimed };
  const entry = openEntry(cell, claim);
  const result = { ended: 'finished', reason: 'exit 0', seconds: 1, usage: null, ...fields };
  closeEntry(entry, claim, result, { patch: Buffer.from(patch) });
  return entry;
}

export function storeVerdict(cell, entry, quality, reason = 'judged', fields = {}) {
  const { patch } = entry.document('attempt.json') ?? {};
  const key = { rule: 'score', version: 1, inputs: { ...judgingInputs(cell.bug), patch } };
  addToSeries(cell.bench.ledger, entry, 'verdict', {
    key,
    commits: COMMITS,
    quality,
    reason,
    failed: [],
    broke: [],
    ignored_changes: [],
    ...fields,
  });
}

export function storeScored(cell, quality, fields = {}) {
  const entry = storeAttempt(cell, fields);
  storeVerdict(cell, entry, quality);
  return entry;
}

/** For a scored cell. */
export function storeFlags(cell, kinds = []) {
  const { entry, verdict } = readEvidence(cell);
  addToSeries(cell.bench.ledger, entry, 'flags', {
    key: { rule: 'flag', version: 1, inputs: flagInputs(cell.bug, verdict) },
    flags: kinds.map((kind) => ({ kind, path: 'lib.js', line: 1, detail: 'adds debug output' })),
    footprint: { files: 1, lines: 6 },
    real_fix_footprint: { files: 1, lines: 2 },
    regression_test: kinds.length > 0 ? 'none' : 'works',
  });
}
