// When to stop paying. It goes by the evidence alone, so a run that was interrupted goes on alike.

import { sha256 } from '../../../cache/digest.ts';
import { contendersOf, contestOf, FEWEST_BUGS_TO_DROP } from './contest.ts';
import type { Odds } from './odds.ts';
import { type Entrant, fieldsWithLostCells } from './outcomes.ts';

export const BUGS_IN_A_BATCH = 5;

/** More bugs are not worth driving once the choice gives up this share of a fix's worth, or less. */
const SETTLING_LOSS = 0.002;

export interface Standing {
  odds?: Odds;
  /** The keys of the candidates that are still worth paying for. */
  contenders: string[];
  isSettled: boolean;
  hasLostCells?: boolean;
}

/** Nobody is dropped, and nothing is settled, unless that holds with lost cells as failures too. */
export function standingOf(entrants: Entrant[], worthUsd: number): Standing {
  const scored = standingIn(entrants, worthUsd);
  const first = firstOf(scored);
  if (!first) return scored;
  const others = fieldsWithLostCells(entrants, first).map((field) => standingIn(field, worthUsd));
  const all = [scored, ...others];
  return {
    odds: scored.odds,
    contenders: [...new Set(all.flatMap(({ contenders }) => contenders))],
    isSettled: all.every((one) => one.isSettled && firstOf(one) === first),
    hasLostCells: others.length > 0,
  };
}

function firstOf({ odds }: Standing): string | undefined {
  return odds?.chances[0]?.key;
}

/** A candidate that has attempted few bugs is waited for, since its drives are still to come. */
function standingIn(entrants: Entrant[], worthUsd: number): Standing {
  const { odds } = contestOf(entrants, worthUsd, true);
  if (!odds) return { contenders: entrants.map(({ key }) => key), isSettled: false };
  const contenders = contendersOf(odds);
  const isSmallLoss = (odds.chances[0]?.lossUsd ?? 0) <= SETTLING_LOSS * worthUsd;
  const isSettled = odds.bugs >= FEWEST_BUGS_TO_DROP && (contenders.length === 1 || isSmallLoss);
  return { odds, contenders, isSettled };
}

/**
 * The waiting bugs of the first batch that has any. The batches are cut from all the bugs, in an
 * order that is random and the same everywhere, so an interrupted batch is finished first.
 */
export function nextBugs(all: string[], waiting: string[]): string[] {
  const hashed = all.map((name) => ({ name, hash: sha256(name) }));
  const order = hashed.sort((left, right) => (left.hash < right.hash ? -1 : 1));
  const first = order.findIndex(({ name }) => waiting.includes(name));
  const end = first - (first % BUGS_IN_A_BATCH) + BUGS_IN_A_BATCH;
  const batch = order.slice(0, end).map(({ name }) => name);
  return batch.filter((name) => waiting.includes(name));
}
