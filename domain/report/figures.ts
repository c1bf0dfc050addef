import { type Candidate, isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { type Evidence, isLive } from '../evidence/cell-state.ts';
import { tokensOf } from '../evidence/cost.ts';
import { FLAG_KINDS, type Flag } from '../evidence/documents.ts';
import { readFacts, readReview } from '../evidence/patch-notes.ts';
import type { BugRow } from './bug-row.ts';
import { candidateCaveats } from './caveats.ts';
import { entrantOf, sharedBugs } from './decision/outcomes.ts';
import { performanceOn } from './decision/standings.ts';
import { type FailedAttempts, readFailedAttempts } from './fail-to-pass.ts';
import { countFailures, type FailureKind } from './failures.ts';
import {
  type PartRates,
  partRatesOf,
  type Rate,
  rateOf,
  type TrialCounts,
  trialsByBug,
} from './rates.ts';
import { paymentsOf, type Spend, spendOf } from './spend.ts';
import { median, passAll, passAny, rounded, sum } from './statistics.ts';

export interface Rollup {
  n: number;
  solved: number;
  partial: number;
  failed: number;
  pending: number;
  attempted: number;
  solve_rate: number;
}

/** All that is said of one candidate. */
export interface Figures extends Rollup, Spend, Rate, PartRates, PatchFigures, FailedAttempts {
  kind: 'live' | 'rehearsal' | 'control';
  interrupted: number;
  stale: number;
  error: number;
  /** The report's bugs that it has no attempt on. */
  not_attempted: number;
  failures: Record<FailureKind, number>;
  pass_at_k: Record<string, number>;
  pass_all_k: Record<string, number>;
  cost_per_solve_usd: number | null;
  median_seconds: number | null;
  median_tokens: number | null;
  caveats: string[];
}

const LARGEST_K = 10;

/** What a candidate's solved patches are like, beyond passing the tests. */
interface PatchFigures {
  /** As `rate`, for patches that are solved with no flag. Null until all have been looked at. */
  clean_rate: number | null;
  /** How many have a flag of each kind. */
  flagged: Record<Flag['kind'], number>;
  reviewed: number;
  accepted: number;
  /** Of those reviewed. */
  accepted_share: number | null;
  with_regression_test: number;
  median_lines: number | null;
  /** Of the real fixes for the same bugs. */
  median_real_fix_lines: number | null;
}

export function rollupOf(cells: Pick<Evidence, 'quality'>[]): Rollup {
  const count = (quality: Evidence['quality']): number =>
    cells.filter((cell) => cell.quality === quality).length;
  const [solved, partial, failed, pending] = [
    count('solved'),
    count('partial'),
    count('failed'),
    count('pending'),
  ];
  const attempted = solved + partial + failed;
  const rate = attempted > 0 ? rounded(solved / attempted, 3) : 0;
  return { n: attempted + pending, solved, partial, failed, pending, attempted, solve_rate: rate };
}

export function figuresOf(
  candidate: Candidate,
  cells: Cell[],
  evidence: Evidence[],
  rows: Map<Bug, BugRow>,
  bugCount: number,
): Figures {
  const rollup = rollupOf(evidence);
  const byBug = trialsByBug(evidence);
  const trialCounts = [...byBug.values()];
  const attempts = evidence.flatMap(({ state, attempt }) =>
    state === 'scored' && attempt ? attempt : [],
  );
  const count = (wanted: Evidence['state']): number =>
    evidence.filter(({ state }) => state === wanted).length;
  return {
    ...rollup,
    kind: kindOf(candidate, evidence),
    interrupted: count('interrupted'),
    stale: count('stale'),
    error: count('error'),
    not_attempted: bugCount - new Set(evidence.map(({ cell }) => cell.bug)).size,
    failures: countFailures(evidence),
    ...readFailedAttempts(evidence),
    ...rateOf(trialCounts),
    ...partRatesOf(candidate, byBug, rows),
    ...patchFiguresOf(evidence),
    pass_at_k: meansByK(trialCounts, passAny),
    pass_all_k: meansByK(trialCounts, passAll),
    ...spendOf(cells.flatMap(paymentsOf)),
    cost_per_solve_usd: costPerSolve(candidate, evidence),
    median_seconds: median(attempts.flatMap(({ seconds }) => seconds ?? [])),
    median_tokens: median(attempts.flatMap(({ usage }) => tokensOf(usage) ?? [])),
    caveats: candidateCaveats(candidate, evidence),
  };
}

function kindOf(candidate: Candidate, evidence: Evidence[]): Figures['kind'] {
  if (isControl(candidate)) return 'control';
  return evidence.every(isLive) ? 'live' : 'rehearsal';
}

/** Empty unless a bug has several trials. */
function meansByK(trialCounts: TrialCounts[], estimate: typeof passAny): Record<string, number> {
  const mostTrials = trialCounts.reduce((most, { trials }) => Math.max(most, trials), 0);
  if (mostTrials < 2) return {};
  const ks = Array.from({ length: Math.min(mostTrials, LARGEST_K) }, (_, index) => index + 1);
  return Object.fromEntries(ks.map((k) => [k, meanAt(k, trialCounts, estimate)]));
}

function meanAt(k: number, trialCounts: TrialCounts[], estimate: typeof passAny): number {
  const enough = trialCounts.filter(({ trials }) => trials >= k);
  return rounded(
    sum(enough.map(({ passes, trials }) => estimate(passes, trials, k))) / enough.length,
  );
}

function costPerSolve({ key }: Candidate, evidence: Evidence[]): number | null {
  const entrant = entrantOf(key, evidence);
  return performanceOn(entrant, sharedBugs([entrant])).cost_per_solve_usd;
}

function patchFiguresOf(evidence: Evidence[]): PatchFigures {
  const solved = evidence.filter(({ quality }) => quality === 'solved');
  const facts = solved.flatMap((one) => readFacts(one) ?? []);
  const reviews = solved.flatMap((one) => readReview(one) ?? []);
  const accepted = reviews.filter(({ decision }) => decision === 'accepted').length;
  const flagged = FLAG_KINDS.map((kind) => [
    kind,
    facts.filter(({ flags }) => flags.some((flag) => flag.kind === kind)).length,
  ]);
  const clean = rateOf([...trialsByBug(evidence, 'clean').values()]);
  return {
    clean_rate: facts.length === solved.length ? clean.rate : null,
    flagged: Object.fromEntries(flagged),
    reviewed: reviews.length,
    accepted,
    accepted_share: reviews.length > 0 ? rounded(accepted / reviews.length) : null,
    with_regression_test: facts.filter(({ regression_test }) => regression_test === 'works').length,
    median_lines: median(facts.map(({ footprint }) => footprint.lines)),
    median_real_fix_lines: median(facts.map(({ real_fix_footprint }) => real_fix_footprint.lines)),
  };
}
