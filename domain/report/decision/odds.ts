// Which candidate has the best value, by Rubin's (1981) Bayesian bootstrap over bugs.

import { randomExponential, randomLcg } from 'd3-random';
import { mean } from '../statistics.ts';
import { type Entrant, meanOutcome, outcomesOn, sharedBugs } from './outcomes.ts';

export const DEFAULT_WORTH_USD = 50;

/** The prior: each candidate gets this many imagined bugs that only it solves. */
const IMAGINED_BUGS = 2;

const DRAWS = 4000;
const SEED = 0.5;
/** Values that differ by less are equal but for floating point. */
const TOLERANCE = 1e-9;

export interface Chance {
  key: string;
  /** Of having the best value. */
  probability: number;
  /** What choosing it gives up for each bug, on average, against choosing the best. */
  lossUsd: number;
  /** As observed. */
  rate: number;
  /** With the imagined bugs. */
  expectedRate: number;
  /** For each bug. Null if costs are left out. */
  costUsd: number | null;
  /** As observed, it solved something, and cost no more than that is worth. */
  isWorthPaying: boolean;
  /** Its value on each shared bug, and then on each imagined one. */
  values: number[];
}

export interface Odds {
  bugs: number;
  worthUsd: number;
  /** Those that are worth paying first, and then by expected value. */
  chances: Chance[];
}

/** Compares the entrants on the bugs that all of them attempted, of which there must be one. */
export function oddsOf(entrants: Entrant[], worthUsd: number): Odds {
  const bugs = sharedBugs(entrants);
  const hasCosts = entrants.every((one) =>
    outcomesOn(one, bugs).every(({ cost }) => cost !== null),
  );
  const imagined = entrants.flatMap((owner) => Array<Entrant>(IMAGINED_BUGS).fill(owner));
  const chances = entrants.map((entrant): Chance => {
    const real = outcomesOn(entrant, bugs);
    const { solved: rate, cost: meanCost } = meanOutcome(real);
    const costUsd = hasCosts ? meanCost : null;
    const leastCost = mean(real.map(({ cost }) => cost ?? 0));
    const prior = imagined.map((owner) => ({ solved: owner === entrant ? 1 : 0, cost: costUsd }));
    const all = [...real, ...prior];
    return {
      key: entrant.key,
      probability: 0,
      lossUsd: 0,
      rate,
      expectedRate: mean(all.map(({ solved }) => solved)),
      costUsd,
      isWorthPaying: isWorthPaying(rate, leastCost, worthUsd),
      values: all.map(({ solved, cost }) => worthUsd * solved - (hasCosts ? (cost ?? 0) : 0)),
    };
  });
  addDraws(chances, bugs.length + imagined.length);
  return { bugs: bugs.length, worthUsd, chances: chances.sort(byMerit) };
}

export function isWorthPaying(rate: number, costUsd: number, worthUsd: number): boolean {
  return rate > 0 && costUsd <= worthUsd * rate + TOLERANCE;
}

/** The one to recommend. Undefined if nobody is worth paying. */
export function leaderOf(odds: Odds | undefined): Chance | undefined {
  return odds?.chances.find((chance) => chance.isWorthPaying);
}

/** Each draw weighs the bugs at random, and sees who is then best, and by how much. */
function addDraws(chances: Chance[], bugs: number): void {
  const nextWeight = randomExponential.source(randomLcg(SEED))(1);
  const columns = chances.map(({ values }) => Float64Array.from(values));
  const weights = new Float64Array(bugs);
  for (let draw = 0; draw < DRAWS; draw += 1) {
    const totalWeight = drawWeights(weights, nextWeight);
    const means = columns.map((values) => weightedSum(values, weights) / totalWeight);
    const best = Math.max(...means);
    for (const [index, chance] of chances.entries()) {
      const loss = best - (means[index] ?? 0);
      chance.lossUsd += loss / DRAWS;
      if (loss === 0) chance.probability += 1 / DRAWS;
    }
  }
}

/** Fills `weights`, and gives their sum. */
function drawWeights(weights: Float64Array, nextWeight: () => number): number {
  let total = 0;
  for (let index = 0; index < weights.length; index += 1) {
    const weight = nextWeight();
    weights[index] = weight;
    total += weight;
  }
  return total;
}

function weightedSum(values: Float64Array, weights: Float64Array): number {
  let total = 0;
  for (let index = 0; index < values.length; index += 1)
    total += (weights[index] ?? 0) * (values[index] ?? 0);
  return total;
}

/** The exact means decide, so that the choice never turns on the draws. */
function byMerit(left: Chance, right: Chance): number {
  if (left.isWorthPaying !== right.isWorthPaying) return left.isWorthPaying ? -1 : 1;
  const difference = mean(right.values) - mean(left.values);
  return Math.abs(difference) > TOLERANCE ? difference : right.probability - left.probability;
}
