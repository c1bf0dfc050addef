const Z_95 = 1.959964;

export const SIGNIFICANCE = 0.05;

/**
 * Wilson's (1927) 95% score interval. With tens of bugs, the normal approximation is too narrow.
 */
export function wilson(successes: number, count: number): [low: number, high: number] {
  const rate = successes / count;
  const weight = Z_95 ** 2 / count;
  const middle = (rate + weight / 2) / (1 + weight);
  const half =
    (Z_95 * Math.sqrt((rate * (1 - rate)) / count + weight / (4 * count))) / (1 + weight);
  return [Math.max(0, middle - half), Math.min(1, middle + half)];
}

/** The exact two-sided sign test. It sums in logarithms, since 2^-n underflows. */
export function signTest(wins: number, losses: number): number {
  const count = wins + losses;
  let logTerm = -count * Math.LN2;
  let tail = 0;
  for (let index = 0; index <= Math.min(wins, losses); index += 1) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((count - index) / (index + 1));
  }
  return Math.min(1, 2 * tail);
}

/**
 * The fewest wins, with no loss, that are significant after Bonferroni's correction for `pairs`
 * comparisons.
 */
function winsNeeded(pairs: number): number {
  let wins = 1;
  while (signTest(wins, 0) * Math.max(1, pairs) >= SIGNIFICANCE) wins += 1;
  return wins;
}

/** pass^k: the chance that k trials drawn from these all pass. */
export function passAll(passes: number, trials: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn += 1)
    chance *= Math.max(0, passes - drawn) / (trials - drawn);
  return chance;
}

/**
 * pass@k, by the unbiased estimator of Chen et al. (2021): the chance that at least one of k
 * passes.
 */
export function passAny(passes: number, trials: number, k: number): number {
  return 1 - passAll(trials - passes, trials, k);
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export function median(values: number[]): number | null {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return sorted.length > 0 ? sum(middle) / middle.length : null;
}

export function rounded(value: number, places = 4): number {
  return Number(value.toFixed(places));
}

/** What a comparison of this size can show, said before anything is spent on it. */
export function powerSentence(bugs: number, candidates: number): string {
  const wins = winsNeeded((candidates * (candidates - 1)) / 2);
  if (bugs < wins) {
    const shortfall = `that takes at least ${wins}, and there are ${bugs}`;
    return `Too few bugs to tell two candidates apart: ${shortfall}.`;
  }
  const points = Math.round((100 * wins) / bugs);
  const difference = `${points} points: ${wins} wins and no loss`;
  return `With ${bugs} bugs, the smallest difference that can be detected is ${difference}.`;
}
