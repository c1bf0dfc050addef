import type { DecisionSettings } from '../../../manifest/types.ts';
import { mean, rounded, sum } from '../statistics.ts';
import type { Apart, Contest } from './contest.ts';
import type { Chance, Odds } from './odds.ts';

const DECIDED = 0.9;
export const MOST_MORE_BUGS = 500;

export interface Recommendation {
  candidate: string;
  /** Of having the best value. */
  probability: number;
  /** For each bug. */
  expected_loss_usd: number;
  bugs: number;
  /** The nearest worth of a fix at which `break_even_candidate` is the better choice. */
  break_even_usd: number | null;
  break_even_candidate: string | null;
  decided: boolean;
  worth_usd: number;
  /** False if a cost is unknown, so that all are left out. */
  costs_counted: boolean;
  monthly_cost_usd: number | null;
  /** What it would take to decide, if the results went on as they are. Null if that is too many. */
  more_bugs: number | null;
  more_usd: number | null;
  /** The best expected value first. */
  odds: CandidateOdds[];
  apart: Apart[];
}

export interface CandidateOdds {
  candidate: string;
  probability: number;
  rate: number;
  cost_per_bug_usd: number | null;
  /** As observed: the worth of its fixes less its cost, for each bug. */
  value_usd: number;
}

export function recommendationOf(
  { odds, apart }: Contest,
  { bugsPerMonth }: DecisionSettings,
): Recommendation | null {
  const [best, ...rivals] = odds?.chances ?? [];
  if (!odds || !best) return null;
  const probability = rounded(best.probability, 3);
  const decided = probability >= DECIDED;
  const breakEven = findBreakEven(best, rivals, odds.worthUsd);
  const moreBugs = decided ? 0 : bugsToDecide(best, rivals, odds.bugs);
  const costOfBug = best.costUsd === null ? null : sum(odds.chances.map((one) => one.costUsd ?? 0));
  return {
    candidate: best.key,
    probability,
    expected_loss_usd: rounded(best.lossUsd),
    bugs: odds.bugs,
    break_even_usd: breakEven ? rounded(breakEven.usd, 2) : null,
    break_even_candidate: breakEven?.key ?? null,
    decided,
    worth_usd: odds.worthUsd,
    costs_counted: best.costUsd !== null,
    monthly_cost_usd: timesIfKnown(best.costUsd, bugsPerMonth),
    more_bugs: moreBugs,
    more_usd: timesIfKnown(costOfBug, moreBugs),
    odds: odds.chances.map((chance) => candidateOdds(chance, odds)),
    apart,
  };
}

export function timesIfKnown(usd: number | null, count: number | null = null): number | null {
  return usd === null || count === null ? null : rounded(usd * count, 2);
}

function candidateOdds({ key, probability, rate, costUsd }: Chance, odds: Odds): CandidateOdds {
  return {
    candidate: key,
    probability: rounded(probability, 3),
    rate: rounded(rate),
    cost_per_bug_usd: costUsd === null ? null : rounded(costUsd),
    value_usd: rounded(odds.worthUsd * rate - (costUsd ?? 0)),
  };
}

/** Each expected value is a line in the worth of a fix. This is the nearest crossing, by ratio. */
function findBreakEven(
  best: Chance,
  rivals: Chance[],
  worthUsd: number,
): { key: string; usd: number } | undefined {
  const crossings = rivals.map(({ key, costUsd, expectedRate }) => {
    const extraCost = (best.costUsd ?? 0) - (costUsd ?? 0);
    return { key, usd: rounded(extraCost, 8) / rounded(best.expectedRate - expectedRate, 8) };
  });
  const distance = (usd: number): number => Math.abs(Math.log(usd / worthUsd));
  return crossings
    .filter(({ usd }) => usd > 0 && Number.isFinite(usd))
    .sort((left, right) => distance(left.usd) - distance(right.usd))[0];
}

/** In steps of five. Beating each rival is taken to be independent, which errs towards more bugs. */
function bugsToDecide(best: Chance, rivals: Chance[], bugs: number): number | null {
  const leads = rivals.map(({ values }) =>
    best.values.map((value, index) => value - (values[index] ?? 0)),
  );
  for (let more = 5; more <= MOST_MORE_BUGS; more += 5) {
    const chances = leads.map((lead) => chanceOfLead(lead, bugs, (bugs + more) / bugs));
    if (chances.reduce((product, chance) => product * chance, 1) >= DECIDED) return more;
  }
  return null;
}

/** The chance that a lead is real if each real bug came `times` over, by a normal approximation. */
function chanceOfLead(lead: number[], bugs: number, times: number): number {
  const weights = lead.map((_, index) => (index < bugs ? times : 1));
  const average = (values: number[]): number =>
    mean(values.map((value, index) => value * (weights[index] ?? 0))) / mean(weights);
  const middle = average(lead);
  const variance = average(lead.map((value) => (value - middle) ** 2)) / (sum(weights) + 1);
  return normalShareBelow(middle / Math.sqrt(variance));
}

/** The logistic curve with Haley's (1952) constant, which is never off by more than 0.01. */
function normalShareBelow(z: number): number {
  return 1 / (1 + Math.exp(-1.702 * z));
}
