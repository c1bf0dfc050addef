const Z_95 = 1.959964;

/** For one to five degrees of freedom. Beyond them, a series in their inverse is within 0.005. */
const T_95 = [12.706, 4.303, 3.182, 2.776, 2.571];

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

/** Student's 95% interval for the mean of two or more values. */
export function meanInterval(values: number[]): [low: number, high: number] {
  const middle = mean(values);
  const freedom = values.length - 1;
  const variance = sum(values.map((value) => (value - middle) ** 2)) / freedom;
  const quantile = T_95[freedom - 1] ?? Z_95 + 2.37 / freedom + 3.3 / freedom ** 2;
  const half = quantile * Math.sqrt(variance / values.length);
  return [middle - half, middle + half];
}

/**
 * Bonett and Price's (2012) 95% interval for a difference of paired rates. It adds a bug that each
 * side wins, so that agreeing on every bug does not give a width of zero.
 */
export function pairedRateInterval(differences: number[]): [low: number, high: number] {
  const count = differences.length + 2;
  const middle = sum(differences) / count;
  const meanSquare = (sum(differences.map((value) => value ** 2)) + 2) / count;
  const half = Z_95 * Math.sqrt((meanSquare - middle ** 2) / count);
  return [Math.max(-1, middle - half), Math.min(1, middle + half)];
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

export function mean(values: number[]): number {
  return sum(values) / values.length;
}

export function median(values: number[]): number | null {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = sorted.slice(Math.ceil(sorted.length / 2) - 1, Math.floor(sorted.length / 2) + 1);
  return sorted.length > 0 ? sum(middle) / middle.length : null;
}

export function rounded(value: number, places = 4): number {
  return Number(value.toFixed(places));
}
