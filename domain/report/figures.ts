import { type Candidate, isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { readAttempt } from '../evidence/attempts.ts';
import { type Evidence, isLive } from '../evidence/cell-state.ts';
import { costOf, roundUsd, tokensOf } from '../evidence/cost.ts';
import { isByCandidateNow } from '../evidence/drive-key.ts';
import { candidateCaveats } from './caveats.ts';
import { median, passAll, passAny, rounded, sum, wilson } from './statistics.ts';

export interface Rollup {
  n: number;
  solved: number;
  partial: number;
  failed: number;
  pending: number;
  attempted: number;
  solve_rate: number;
}

interface Spend {
  /** Null if the cost of any attempt is unknown. */
  cost_usd: number | null;
  known_cost_usd: number;
  unknown_cost_attempts: number;
}

/** All that is said of one candidate. */
export interface Figures extends Rollup, Spend {
  kind: 'live' | 'rehearsal' | 'control';
  interrupted: number;
  stale: number;
  error: number;
  /** The bug is the unit: its trials are averaged first. */
  bugs: number;
  rate: number | null;
  interval: number[] | null;
  pass_at_k: Record<string, number>;
  pass_all_k: Record<string, number>;
  cost_per_solve_usd: number | null;
  median_seconds: number | null;
  median_tokens: number | null;
  caveats: string[];
}

interface TrialCounts {
  passes: number;
  trials: number;
}

/** By bug. */
export type TrialsByBug = Map<string, TrialCounts>;

const LARGEST_K = 10;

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

/** The scored trials of each bug. */
export function trialsByBug(evidence: Evidence[]): TrialsByBug {
  const trialCounts: TrialsByBug = new Map();
  for (const { cell, quality } of evidence.filter(({ state }) => state === 'scored')) {
    const { passes, trials } = trialCounts.get(cell.bug.id) ?? { passes: 0, trials: 0 };
    trialCounts.set(cell.bug.id, {
      passes: passes + (quality === 'solved' ? 1 : 0),
      trials: trials + 1,
    });
  }
  return trialCounts;
}

export function figuresOf(candidate: Candidate, cells: Cell[], evidence: Evidence[]): Figures {
  const rollup = rollupOf(evidence);
  const trialCounts = [...trialsByBug(evidence).values()];
  const successes = sum(trialCounts.map(({ passes, trials }) => passes / trials));
  const attempts = evidence.flatMap(({ state, attempt }) =>
    state === 'scored' && attempt ? attempt : [],
  );
  const count = (wanted: Evidence['state']): number =>
    evidence.filter(({ state }) => state === wanted).length;
  const payments = cells.flatMap(paymentsOf);
  return {
    ...rollup,
    kind: kindOf(candidate, evidence),
    interrupted: count('interrupted'),
    stale: count('stale'),
    error: count('error'),
    bugs: trialCounts.length,
    rate: trialCounts.length > 0 ? rounded(successes / trialCounts.length) : null,
    interval:
      trialCounts.length > 0
        ? wilson(successes, trialCounts.length).map((end) => rounded(end))
        : null,
    pass_at_k: meansByK(trialCounts, passAny),
    pass_all_k: meansByK(trialCounts, passAll),
    ...spendOf(payments),
    cost_per_solve_usd: costPerSolve(payments, rollup.solved),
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

interface Payment {
  usd: number | null;
  /** False if the candidate has since got another model, command or file. */
  isByCandidateNow: boolean;
}

/** Every attempt was paid for, whether or not it still counts. */
function paymentsOf(cell: Cell): Payment[] {
  return cell.slot.entries.map((entry) => {
    const attempt = readAttempt(entry);
    if (!attempt) return { usd: null, isByCandidateNow: true };
    const { usd } = costOf(attempt, cell.candidate);
    return { usd, isByCandidateNow: isByCandidateNow(cell, { entry, attempt }) };
  });
}

function costPerSolve(payments: Payment[], solved: number): number | null {
  const { cost_usd: usd } = spendOf(payments.filter((payment) => payment.isByCandidateNow));
  return usd !== null && solved > 0 ? roundUsd(usd / solved) : null;
}

function spendOf(payments: Payment[]): Spend {
  const known = roundUsd(sum(payments.map(({ usd }) => usd ?? 0)));
  const unknown = payments.filter(({ usd }) => usd === null).length;
  return {
    cost_usd: unknown > 0 ? null : known,
    known_cost_usd: known,
    unknown_cost_attempts: unknown,
  };
}
