import { leaderOf, type Odds, oddsOf } from './odds.ts';
import { type Entrant, sharedBugs } from './outcomes.ts';

/** Under this many shared bugs there is no recommendation. */
export const FEWEST_BUGS = 5;

/** No candidate is out of the running on fewer. */
export const FEWEST_BUGS_TO_DROP = 10;
const LEAST_PROBABILITY = 0.02;

/** A candidate that would cut the others' sample to less than this share is shown apart. */
export const LEAST_SHARE = 2 / 3;

export interface Apart {
  candidate: string;
  /** How many it attempted. */
  bugs: number;
  reason: 'out-of-the-running' | 'too-few-bugs';
}

export interface Contest {
  /** Undefined with fewer than two candidates, or too few shared bugs. */
  odds?: Odds;
  /** Those that are far behind, and would shrink the others' sample. */
  apart: Apart[];
}

/** Who is compared, and with what odds. Two candidates always stay. */
export function contestOf(entrants: Entrant[], worthUsd: number, waitsForAll = false): Contest {
  const canCompare = entrants.length > 1 && sharedBugs(entrants).length >= FEWEST_BUGS;
  const odds = canCompare ? oddsOf(entrants, worthUsd) : undefined;
  const losers = odds ? findLosersBehind(entrants, odds) : [];
  const behind = losers.length > 0 || waitsForAll ? losers : findLaggards(entrants);
  const rest = entrants.filter((one) => !behind.includes(one));
  if (behind.length === 0 || rest.length < 2) return { odds, apart: [] };

  const reason = losers.length > 0 ? 'out-of-the-running' : 'too-few-bugs';
  const apart = behind.map(
    ({ key, outcomes }): Apart => ({ candidate: key, bugs: outcomes.size, reason }),
  );
  const next = contestOf(rest, worthUsd, waitsForAll);
  return { odds: next.odds, apart: [...apart, ...next.apart] };
}

/** The keys of those that still have a chance worth paying for. */
export function contendersOf(odds: Odds): string[] {
  const { bugs, chances } = odds;
  const leader = leaderOf(odds);
  return chances
    .filter(
      (one) => bugs < FEWEST_BUGS_TO_DROP || one === leader || one.probability >= LEAST_PROBABILITY,
    )
    .map(({ key }) => key);
}

/** Those that are out of the running, and lack bugs that all the contenders have. */
function findLosersBehind(entrants: Entrant[], odds: Odds): Entrant[] {
  const contenders = contendersOf(odds);
  const wanted = sharedBugs(entrants.filter(({ key }) => contenders.includes(key)));
  return entrants.filter(({ outcomes }) => wanted.some((bug) => !outcomes.has(bug)));
}

/** Those that attempted fewest, if the others share many more bugs without them. */
function findLaggards(entrants: Entrant[]): Entrant[] {
  const byCount = entrants.toSorted((left, right) => right.outcomes.size - left.outcomes.size);
  let kept = 2;
  const sharedBy = (count: number): number => sharedBugs(byCount.slice(0, count)).length;
  const least = Math.max(LEAST_SHARE * sharedBy(2), Math.min(FEWEST_BUGS, sharedBy(2)));
  while (kept < byCount.length && sharedBy(kept + 1) >= least) kept += 1;
  return byCount.slice(kept);
}
