// Whether the newest round is worse than the earlier ones by more than chance.

import { mean, SIGNIFICANCE, signTest, sum } from '../statistics.ts';

export interface TaskResult {
  passes: number;
  trials: number;
  /** The mean of its trials. Null if that of any is unknown. */
  cost: number | null;
}

/** One round's results. Two rounds share a key only if they set and judged the task alike. */
export type RoundResults = Map<string, TaskResult>;

/**
 * The chance of a false alarm that each round is allowed. However the rounds depend on each other,
 * twelve of them then raise one at most 5% of the time (Bonferroni).
 */
export const ROUND_LEVEL = SIGNIFICANCE / 12;

/** The last `recent` rounds against up to `earlier` before them. They share a round's level. */
const TESTS = [
  { recent: 1, earlier: Infinity, share: 0.3, leastRounds: 2 },
  // For a fall that is too small to show in one round.
  { recent: 2, earlier: Infinity, share: 0.6, leastRounds: 3 },
  // For a fall after a rise, which the older rounds would hide.
  { recent: 1, earlier: 1, share: 0.1, leastRounds: 3 },
];

/** Some recent rounds beside some earlier ones, on the tasks that they share. */
export interface Contrast {
  recent_rounds: number;
  earlier_rounds: number;
  tasks: number;
  rate_before: number;
  rate: number;
  /** The chance of so few passes if nothing had changed. */
  p: number;
}

export interface CostRise {
  tasks: number;
  cost_before_usd: number;
  cost_usd: number;
}

type Pair = [before: TaskResult, after: TaskResult];

/** What shows that the last of these rounds is worse, if anything does. */
export function findFall(rounds: RoundResults[]): Contrast | undefined {
  const tests = TESTS.filter(({ leastRounds }) => rounds.length >= leastRounds);
  const shares = sum(tests.map(({ share }) => share));
  for (const { recent, earlier, share } of tests) {
    const before = rounds.slice(0, -recent).slice(-earlier);
    const contrast = contrastOf(before, rounds.slice(-recent));
    if (!contrast || contrast.p > (ROUND_LEVEL * share) / shares) continue;
    // One bad round must not raise the alarm again after the agent has recovered.
    if ((contrastOf(before, rounds.slice(-1))?.p ?? 1) <= SIGNIFICANCE) return contrast;
  }
  return undefined;
}

/** Undefined if they share no task. */
export function contrastOf(earlier: RoundResults[], recent: RoundResults[]): Contrast | undefined {
  const pairs = pairUp(pool(earlier), pool(recent));
  if (pairs.length === 0) return undefined;
  return {
    recent_rounds: recent.length,
    earlier_rounds: earlier.length,
    tasks: pairs.length,
    rate_before: mean(pairs.map(([before]) => before.passes / before.trials)),
    rate: mean(pairs.map(([, after]) => after.passes / after.trials)),
    p: chanceOfSoFew(pairs),
  };
}

/** A one-sided sign test of each task's cost against its cost when it was last attempted. */
export function findCostRise(rounds: RoundResults[]): CostRise | undefined {
  const latest = new Map(rounds.slice(0, -1).flatMap((round) => [...round]));
  const costs = pairUp(latest, rounds.at(-1) ?? new Map()).flatMap(([before, after]) =>
    before.cost === null || after.cost === null ? [] : { before: before.cost, after: after.cost },
  );
  const dearer = costs.filter(({ before, after }) => after > before).length;
  const cheaper = costs.filter(({ before, after }) => after < before).length;
  if (dearer <= cheaper || signTest(dearer, cheaper) / 2 > ROUND_LEVEL) return undefined;
  const before = mean(costs.map((cost) => cost.before));
  const after = mean(costs.map((cost) => cost.after));
  if (after <= before) return undefined;
  return { tasks: costs.length, cost_before_usd: before, cost_usd: after };
}

function pool(rounds: RoundResults[]): RoundResults {
  const pooled: RoundResults = new Map();
  for (const round of rounds) {
    for (const [task, own] of round) {
      const { passes = 0, trials = 0 } = pooled.get(task) ?? {};
      pooled.set(task, { passes: passes + own.passes, trials: trials + own.trials, cost: null });
    }
  }
  return pooled;
}

function pairUp(earlier: RoundResults, recent: RoundResults): Pair[] {
  return [...recent].flatMap(([task, after]): Pair[] => {
    const before = earlier.get(task);
    return before ? [[before, after]] : [];
  });
}

/**
 * The exact one-sided test of Birch (1964), which is Fisher's with a table for each task. If nothing
 * changed, a task's passes are as likely to fall on any of its attempts, however hard it is.
 */
function chanceOfSoFew(pairs: Pair[]): number {
  const varying = pairs.filter(([before, after]) => {
    const passes = before.passes + after.passes;
    return passes > 0 && passes < before.trials + after.trials;
  });
  const observed = sum(varying.map(([, after]) => after.passes));
  // The chance of each total up to the one observed, as the tasks are added one by one.
  let totals = new Float64Array(observed + 1);
  totals[0] = 1;
  for (const pair of varying) {
    const next = new Float64Array(observed + 1);
    for (const [passes, chance] of chancesOfPasses(pair).entries()) {
      for (let total = passes; total <= observed; total += 1)
        next[total] = (next[total] ?? 0) + chance * (totals[total - passes] ?? 0);
    }
    totals = next;
  }
  return Math.min(1, sum([...totals]));
}

/** The hypergeometric chance that 0, 1, 2 and so on of a task's passes are among the recent ones. */
function chancesOfPasses([before, after]: Pair): number[] {
  const passes = before.passes + after.passes;
  const trials = before.trials + after.trials;
  return Array.from(
    { length: after.trials + 1 },
    (_, count) =>
      (choose(passes, count) * choose(trials - passes, after.trials - count)) /
      choose(trials, after.trials),
  );
}

function choose(from: number, count: number): number {
  let ways = 1;
  for (let index = 0; index < count; index += 1) ways *= Math.max(0, from - index) / (index + 1);
  return ways;
}
