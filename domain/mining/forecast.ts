import type { Kind } from '../../manifest/types.ts';
import type { Category } from './category.ts';
import type { Forecast, Funnel } from './funnel.ts';

export interface Pace {
  seconds: number;
  /** How many more tasks are wanted, and how many commits are still to be tried. */
  room: number;
  waiting: number;
}

/** Fewer tries than this say too little of a history. */
export const FEWEST_TRIES = 5;

export function estimateSecondsLeft(funnel: Funnel, { seconds, room, waiting }: Pace): number {
  const triesForRoom = funnel.armed > 0 ? (room * funnel.tried) / funnel.armed : Infinity;
  return (Math.max(0, Math.min(triesForRoom, waiting)) * seconds) / funnel.tried;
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
