// How large a fall the alarm could notice, by the normal approximation to its test of two rounds.

import { mean, sum } from '../statistics.ts';

/** The normal quantiles of that test's level, 0.25%, and of a power of 80%. */
const Z_LEVEL = 2.81;
const Z_POWER = 0.84;

/** Spreads the tasks' log-odds with a deviation of 2, as real tasks' are. */
const SPREAD = 1.1;

export interface BenchSize {
  tasks: number;
  rate: number;
  /** The attempts at a task so far, and in one round. */
  attempts: number;
  trials: number;
}

/** The least fall, in points, that two more rounds would show 80% of the time. Null if none would. */
export function noticeableFall(size: BenchSize): number | null {
  const chancesAt = (rate: number): number[] => chancesOf(size.tasks, rate);
  const before = chancesAt(size.rate);
  for (let points = 1; points <= size.rate * 100; points += 1)
    if (isNoticed(before, chancesAt(size.rate - points / 100), size)) return points;
  return null;
}

/** The chance of solving each task, for an agent with this rate. */
function chancesOf(tasks: number, rate: number): number[] {
  const odds = Array.from(
    { length: tasks },
    (_, index) => ((index + 0.5) / (tasks - index - 0.5)) ** SPREAD,
  );
  const chancesFor = (ability: number): number[] => {
    const factor = Math.exp(-ability);
    return odds.map((against) => 1 / (1 + against * factor));
  };
  let [low, high] = [-20, 20];
  while (high - low > 0.001) {
    const middle = (low + high) / 2;
    if (mean(chancesFor(middle)) < rate) low = middle;
    else high = middle;
  }
  return chancesFor(low);
}

function isNoticed(before: number[], after: number[], size: BenchSize): boolean {
  const [earlier, recent] = [size.attempts, 2 * size.trials];
  const all = earlier + recent;
  const tasks = before.map((was, index) => {
    const now = after[index] ?? 0;
    const [noiseBefore, noiseAfter] = [earlier * was * (1 - was), recent * now * (1 - now)];
    const passes = earlier * was + recent * now;
    const mixture = passes * (all - passes) - noiseBefore - noiseAfter;
    return {
      shortfall: (earlier * recent * (was - now)) / all,
      variance: (recent ** 2 * noiseBefore + earlier ** 2 * noiseAfter) / all ** 2,
      varianceIfUnchanged: (earlier * recent * mixture) / (all ** 2 * (all - 1)),
    };
  });
  const total = (name: keyof (typeof tasks)[number]): number => sum(tasks.map((one) => one[name]));
  const threshold = 0.5 + Z_LEVEL * Math.sqrt(total('varianceIfUnchanged'));
  return total('shortfall') - threshold >= Z_POWER * Math.sqrt(total('variance'));
}
