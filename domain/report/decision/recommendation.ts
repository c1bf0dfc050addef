import type { DecisionSettings } from '../../../manifest/types.ts';
import { mean, rounded, sum } from '../statistics.ts';
import { type Apart, type Contest, contestOf } from './contest.ts';
import { type Chance, isWorthPaying, leaderOf, type Odds } from './odds.ts';
import { type Entrant, fieldsWithLostCells } from './outcomes.ts';

export const DECIDED = 0.9;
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
  /** Set if lost cells, counted as failures, would change the choice or leave it undecided. */
  if_lost_failed: OtherAnswer | null;
  worth_usd: number;
  /** False if a cost is unknown, so that all are left out. */
  costs_counted: boolean;
  monthly_cost_usd: number | null;
  /** What it would take to decide, if the results went on as they are. Null if that is too many. */
  more_bugs: number | null;
  more_usd: number | null;
  /** The recommended one first. */
  odds: CandidateOdds[];
  apart: Apart[];
}

export interface OtherAnswer {
  /** Both are null if nobody would be worth paying. */
  candidate: string | null;
  probability: number | null;
  bugs: number;
}

export interface CandidateOdds {
  candidate: string;
  probability: number;
  rate: number;
  cost_per_bug_usd: number | null;
  /** As observed: the worth of its fixes less its cost, for each bug. */
  value_usd: number;
  worth_paying: boolean;
}

export function recommendationOf(
  entrants: Entrant[],
  { odds, apart }: Contest,
  { bugsPerMonth }: DecisionSettings,
): Recommendation | null {
  const best = leaderOf(odds);
  if (!odds || !best) return null;
  const rivals = odds.chances.filter((chance) => chance !== best);
  const otherAnswer = findOtherAnswer(entrants, best, odds.worthUsd);
  const decided = isClear(best) && !otherAnswer;
  const breakEven = findBreakEven(best, rivals, odds.worthUsd);
  const bugsWanted = isClear(best) ? 0 : bugsToDecide(best, rivals, odds.bugs);
  const moreBugs = otherAnswer ? null : bugsWanted;
  const costOfBug = best.costUsd === null ? null : sum(odds.chances.map((one) => one.costUsd ?? 0));
  return {
    candidate: best.key,
    probability: rounded(best.probability, 3),
    expected_loss_usd: rounded(best.lossUsd),
    bugs: odds.bugs,
    break_even_usd: breakEven ? rounded(breakEven.usd, 2) : null,
    break_even_candidate: breakEven?.key ?? null,
    decided,
    if_lost_failed: otherAnswer ?? null,
    worth_usd: odds.worthUsd,
    costs_counted: best.costUsd !== null,
    monthly_cost_usd: timesIfKnown(best.costUsd, bugsPerMonth),
    more_bugs: moreBugs,
    more_usd: timesIfKnown(costOfBug, moreBugs),
    odds: odds.chances.map((chance) => candidateOdds(chance, odds)),
    apart,
  };
}

function isClear({ probability }: Chance): boolean {
  return rounded(probability, 3) >= DECIDED;
}

/** What the lost cells would make of the choice, if they would change or weaken it. */
function findOtherAnswer(
  entrants: Entrant[],
  best: Chance,
  worthUsd: number,
): OtherAnswer | undefined {
  for (const field of fieldsWithLostCells(entrants, best.key)) {
    const { odds } = contestOf(field, worthUsd);
    const leader = leaderOf(odds);
    if (leader?.key === best.key && (isClear(leader) || !isClear(best))) continue;
    return {
      candidate: leader?.key ?? null,
      probability: leader ? rounded(leader.probability, 3) : null,
      bugs: odds?.bugs ?? 0,
    };
  }
  return undefined;
}

export function timesIfKnown(usd: number | null, count: number | null = null): number | null {
  return usd === null || count === null ? null : rounded(usd * count, 2);
}

function candidateOdds(chance: Chance, odds: Odds): CandidateOdds {
  const { key, probability, rate, costUsd } = chance;
  return {
    candidate: key,
    probability: rounded(probability, 3),
    rate: rounded(rate),
    cost_per_bug_usd: costUsd === null ? null : rounded(costUsd),
    value_usd: rounded(odds.worthUsd * rate - (costUsd ?? 0)),
    worth_paying: chance.isWorthPaying,
  };
}

/**
 * Each expected value is a line in the worth of a fix. This is the nearest crossing, by ratio, at
 * which a rival gets ahead and is worth paying.
 */
function findBreakEven(
  best: Chance,
  rivals: Chance[],
  worthUsd: number,
): { key: string; usd: number } | undefined {
  const behind = rivals.filter((one) => one.isWorthPaying || mean(one.values) < mean(best.values));
  const crossings = behind.flatMap(({ key, costUsd, rate, expectedRate }) => {
    const extraCost = (best.costUsd ?? 0) - (costUsd ?? 0);
    const usd = rounded(extraCost, 8) / rounded(best.expectedRate - expectedRate, 8);
    return isWorthPaying(rate, costUsd ?? 0, usd) ? { key, usd } : [];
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
