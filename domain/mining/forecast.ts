import type { Kind } from '../../manifest/types.ts';
import type { Category } from './category.ts';
import type { Forecast, Funnel } from './funnel.ts';

export interface Pace {
  secondsPerTry: number;
  /** How many more tasks are wanted, and how many commits are still to be tried. */
  room: number;
  waiting: number;
}

/** Fewer tries than this say too little of a history. */
export const FEWEST_TRIES = 5;

/**
 * `ends` has the seconds after which each try ended. Only the later half counts, since the first
 * tries wait for installs that the others reuse.
 */
export function secondsPerTry(ends: number[]): number {
  const earlier = Math.floor(ends.length / 2);
  return ((ends.at(-1) ?? 0) - (ends[earlier - 1] ?? 0)) / (ends.length - earlier);
}

export function estimateSecondsLeft(
  funnel: Funnel,
  { secondsPerTry, room, waiting }: Pace,
): number {
  const triesForRoom = funnel.armed > 0 ? (room * funnel.tried) / funnel.armed : Infinity;
  return Math.max(0, Math.min(triesForRoom, waiting)) * secondsPerTry;
}

/** Undefined while the tries are too few to tell, as after one rejection behind a long install. */
export function findSecondsLeft(funnel: Funnel, pace: Pace): number | undefined {
  const isTooEarly = funnel.armed === 0 && funnel.tried < FEWEST_TRIES;
  return isTooEarly ? undefined : estimateSecondsLeft(funnel, pace);
}

/** `waiting` has the category of each commit that is still to be tried. Chores seldom arm. */
export function forecastOf(funnel: Funnel, pace: Pace, waiting: Category[]): Forecast {
  const expected = (kind: Kind, categories: Category[]): number => {
    const commits = waiting.filter((one) => categories.includes(one)).length;
    return funnel.kinds[kind] + Math.round((commits * funnel.armed) / funnel.tried);
  };
  return {
    tasks: { fix: expected('fix', ['fix', 'other']), feature: expected('feature', ['feature']) },
    seconds_left: Math.round(estimateSecondsLeft(funnel, pace)),
  };
}
