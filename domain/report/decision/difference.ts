import type { DecisionSettings } from '../../../manifest/types.ts';
import { mean, meanInterval, pairedRateInterval, rounded } from '../statistics.ts';
import { DEFAULT_WORTH_USD } from './odds.ts';
import { type Entrant, outcomesOn, sharedBugs } from './outcomes.ts';
import { timesIfKnown } from './recommendation.ts';

/** A figure of each of two candidates, and the first less the second, with its 95% interval. */
export interface Gap {
  a: number;
  b: number;
  difference: number;
  /** Null for a single bug. */
  interval: number[] | null;
}

/** Two candidates on the bugs that both attempted. */
export interface Difference {
  a: string;
  b: string;
  bugs: number;
  rate: Gap;
  /** For each bug. Null if any cost is unknown. */
  cost_usd: Gap | null;
  /** What choosing a over b gains for each bug: the worth of its extra fixes less its extra cost. */
  gain_usd: number;
  monthly_gain_usd: number | null;
  /** The bugs that one solved more often than the other, as "project/bug". */
  only_a: string[];
  only_b: string[];
}

/** Undefined if they share no bug. */
export function differenceOf(
  first: Entrant,
  second: Entrant,
  { worthUsd = DEFAULT_WORTH_USD, bugsPerMonth }: DecisionSettings,
): Difference | undefined {
  const bugs = sharedBugs([first, second]);
  if (bugs.length === 0) return undefined;
  const solvedBy = (one: Entrant): number[] => outcomesOn(one, bugs).map(({ solved }) => solved);
  const costsOf = (one: Entrant): number[] =>
    outcomesOn(one, bugs).flatMap(({ cost }) => cost ?? []);
  const hasCosts = [first, second].every((one) => costsOf(one).length === bugs.length);
  const rate = gapOf(solvedBy(first), solvedBy(second), pairedRateInterval);
  const cost = hasCosts ? gapOf(costsOf(first), costsOf(second), meanInterval) : null;
  const leads = subtract(solvedBy(first), solvedBy(second));
  const gain = worthUsd * mean(leads) - (cost?.difference ?? 0);
  return {
    a: first.key,
    b: second.key,
    bugs: bugs.length,
    rate,
    cost_usd: cost,
    gain_usd: rounded(gain),
    monthly_gain_usd: timesIfKnown(gain, bugsPerMonth),
    only_a: bugs.filter((_, index) => (leads[index] ?? 0) > 0),
    only_b: bugs.filter((_, index) => (leads[index] ?? 0) < 0),
  };
}

function gapOf(ofA: number[], ofB: number[], intervalOf: (differences: number[]) => number[]): Gap {
  const differences = subtract(ofA, ofB);
  return {
    a: rounded(mean(ofA)),
    b: rounded(mean(ofB)),
    difference: rounded(mean(differences)),
    interval: differences.length > 1 ? intervalOf(differences).map((end) => rounded(end)) : null,
  };
}

function subtract(left: number[], right: number[]): number[] {
  return left.map((value, index) => value - (right[index] ?? 0));
}
