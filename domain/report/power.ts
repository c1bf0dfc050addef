import { SIGNIFICANCE, signTest, sum } from './statistics.ts';
import { FIX_WORDS } from './wording.ts';

const WANTED_POWER = 0.8;

/** The share of bugs that the weaker candidate solves and the stronger does not. */
const UPSETS = 0.1;
const LARGEST_GAP = 80;
const ENOUGH_TASKS = 100;
const NEGLIGIBLE = 1e-6;

/** What a sign test of this size can show, said before anything is spent on it. */
export function powerSentence(bugs: number, candidates: number, words = FIX_WORDS): string {
  const pairs = Math.max(1, (candidates * (candidates - 1)) / 2);
  const level = SIGNIFICANCE / pairs;
  const tooFew = `Too few ${words.task}s to prove that one candidate ${words.solves} more than another`;
  const wins = winsNeeded(level);
  if (bugs < wins) return `${tooFew}: that takes at least ${wins}, and there are ${bugs}.`;
  const gap = detectableGap(bugs, level);
  if (gap > LARGEST_GAP) return `${tooFew}: with ${bugs}, even a wide gap is often missed.`;
  return `With ${bugs} ${words.task}s, a sign test finds a gap of ${gap} points 80% of the time.`;
}

/** What this many tasks can and cannot show of two candidates. */
export function reachSentence(tasks: number): string {
  const gap = detectableGap(tasks, SIGNIFICANCE);
  const most = Math.max(ENOUGH_TASKS, 2 * tasks);
  const withMore = `With ${most} tasks, a gap of ${detectableGap(most, SIGNIFICANCE)} points would show.`;
  if (gap > LARGEST_GAP)
    return `That is enough to try bakeoff, and too few to show which of two agents solves more. ${withMore}`;
  return `That is enough to tell two agents apart if their rates differ by ${gap} points. A smaller gap will often be missed. ${withMore}`;
}

/** The fewest wins, with no loss, that are significant. */
function winsNeeded(level: number): number {
  let wins = 1;
  while (signTest(wins, 0) >= level) wins += 1;
  return wins;
}

/** The smallest gap, in whole points, that is found often enough. */
function detectableGap(bugs: number, level: number): number {
  let [missed, found] = [0, LARGEST_GAP + 1];
  while (found - missed > 1) {
    const middle = Math.floor((missed + found) / 2);
    if (powerOf(bugs, middle / 100, level) >= WANTED_POWER) found = middle;
    else missed = middle;
  }
  return found;
}

/** The exact chance of a significant result, summed over how many bugs the two disagree on. */
function powerOf(bugs: number, gap: number, level: number): number {
  const disagreement = Math.min(1 - NEGLIGIBLE, gap + 2 * UPSETS);
  const chances = binomial(bugs, disagreement).map((chance, count) => {
    if (chance < NEGLIGIBLE) return 0;
    const losses = binomial(count, UPSETS / disagreement);
    return chance * sum(losses.slice(0, lossesTooMany(count, level)));
  });
  return sum(chances);
}

/** The fewest losses, among `count` disagreements, with which the test is not significant. */
function lossesTooMany(count: number, level: number): number {
  let tail = 0;
  return binomial(count, 0.5).findIndex((chance) => {
    tail += chance;
    return 2 * tail >= level;
  });
}

/** The chance of each number of successes. It works in logarithms, since the first may underflow. */
function binomial(count: number, chance: number): number[] {
  const chances: number[] = [];
  let logTerm = count * Math.log(1 - chance);
  for (let successes = 0; successes <= count; successes += 1) {
    chances.push(Math.exp(logTerm));
    logTerm += Math.log(((count - successes) / (successes + 1)) * (chance / (1 - chance)));
  }
  return chances;
}
