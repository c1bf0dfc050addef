import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { openBench } from '../../domain/bench/bench.ts';
import { loadMatrix } from '../../domain/bench/matrix.ts';
import { OUT } from './bench.ts';
import { bakeoff } from './cli.ts';
import { loadBench, storeAttempt, storeFlags, storeVerdict } from './ledger.ts';

export const WINNER = 'large-model-with-high-effort';
export const CHEAP = 'small-model-with-our-rules1';
export const UNPRICED = 'subscription-of-a-colleague';

const BUGS_IN_EACH = 8;
/** Each solves the first so many bugs of each project. */
const SOLVES = { [WINNER]: 7, [CHEAP]: 3, middling: 2, [UNPRICED]: 1 };
const COSTS = { [WINNER]: 1.4, [CHEAP]: 0.25, middling: 0.9 };
/** The lines of each bug's real fix. */
const FIX_LINES = [2, 12, 45, 2, 12, 45, 2, 2];

export function patchOf(count, text) {
  const added = Array.from({ length: count }, (_, line) => `+exports.f${line} = ${text};\n`);
  const header = 'diff --git a/lib.js b/lib.js\n--- a/lib.js\n+++ b/lib.js\n';
  return `${header}@@ -1,1 +1,${count} @@\n-exports.f0 = null;\n${added.join('')}`;
}

function store(cell) {
  const { key } = cell.candidate;
  const number = Number(cell.bug.id.slice(1));
  const usage = key in COSTS ? { cost_usd: COSTS[key] } : null;
  const patch = patchOf(key === CHEAP ? 120 : 4, `'by ${key}'`);
  const entry = storeAttempt(cell, { patch, usage });
  const oracle = { command: 'node --test', output_tail: 'ok 1 sums\n'.repeat(80) };
  const judged = { proof: 'proof', failed: [], broke: [], tests_from: 'baseline', oracle };
  storeVerdict(cell, entry, number <= SOLVES[key] ? 'solved' : 'failed', 'judged', judged);
  storeFlags(cell, key === CHEAP && number === 3 ? ['leftover'] : []);
}

async function loadTwoProjects() {
  const others = [CHEAP, 'middling', UNPRICED].map((key) => ({ key }));
  const { bench } = await loadBench({ count: BUGS_IN_EACH, candidate: { key: WINNER }, others });
  const manifest = JSON.parse(readFileSync(join(bench.root, 'projects/calc/manifest.yaml')));
  manifest.project.id = 'storefront';
  mkdirSync(join(bench.root, 'projects/storefront'));
  writeFileSync(join(bench.root, 'projects/storefront/manifest.yaml'), JSON.stringify(manifest));
  return loadMatrix(openBench(bench.root), { trials: 2 });
}

/** A page on two projects with two trials, known and unknown costs, long names and a winner. */
export async function largeReportUrl() {
  const { bench, bugs, cells } = await loadTwoProjects();
  for (const bug of bugs) {
    const lines = FIX_LINES[Number(bug.id.slice(1)) - 1];
    bug.proofs.addDocument('proof.json', { real_fix: patchOf(lines, "'real'") });
  }
  for (const cell of cells) store(cell);
  const { code, stderr } = await bakeoff(bench.root, ['summarize', '--stored']);
  if (code !== 0) throw new Error(stderr);
  return pathToFileURL(join(bench.root, OUT, 'report/report.html')).href;
}
