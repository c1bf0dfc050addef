import type { Count } from '../../../manifest/types.ts';
import { isControl } from '../../bench/candidates.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Evidence } from '../../evidence/cell-state.ts';
import { costOf } from '../../evidence/cost.ts';
import { IS_FIX } from '../../evidence/patch-notes.ts';
import { currentSpendOf } from '../spend.ts';
import { mean } from '../statistics.ts';
import { isLost } from './lost.ts';

/** How a candidate did on one bug: the mean of its scored trials. */
export interface Outcome {
  solved: number;
  /** Null if that of any trial is unknown. */
  cost: number | null;
}

/** One candidate's outcomes, by the name of the bug. */
export interface Entrant {
  key: string;
  outcomes: Map<string, Outcome>;
  /** Its outcomes on the bugs where it lost a cell, if that counts as a failure at its cost. */
  ifLostFailed?: Map<string, Outcome>;
}

/** The agents that have a scored attempt, in the order of their keys. */
export function entrantsOf(evidence: Evidence[], count?: Count): Entrant[] {
  const ofAgents = evidence.filter(({ cell }) => !isControl(cell.candidate));
  return [...groupBy(ofAgents, ({ cell }) => cell.candidate.key)]
    .map(([key, own]) => entrantOf(key, own, count))
    .filter(({ outcomes }) => outcomes.size > 0)
    .sort((left, right) => (left.key < right.key ? -1 : 1));
}

export function entrantOf(key: string, evidence: Evidence[], count: Count = 'solved'): Entrant {
  const outcomes = new Map<string, Outcome>();
  const ifLostFailed = new Map<string, Outcome>();
  const usualCost = usualCostOf(evidence);
  for (const [bug, own] of groupBy(evidence, ({ cell }) => cell.bug.name)) {
    const scored = own.filter(isScored).map((one) => trialOf(one, count));
    const lost = own.filter(isLost).map((one) => failureOf(one, usualCost));
    if (scored.length > 0) outcomes.set(bug, meanOutcome(scored));
    if (lost.length > 0) ifLostFailed.set(bug, meanOutcome([...scored, ...lost]));
  }
  return { key, outcomes, ifLostFailed };
}

export function isScored({ state }: Evidence): boolean {
  return state === 'scored';
}

export function trialOf(trial: Evidence, count: Count): Outcome {
  const { attempt, cell } = trial;
  return {
    solved: Number(IS_FIX[count](trial)),
    cost: attempt ? costOf(attempt, cell.candidate).usd : null,
  };
}

export function usualCostOf(evidence: Evidence[]): number | null {
  return meanIfKnown(evidence.filter(isScored).flatMap((one) => trialOf(one, 'solved').cost ?? []));
}

/** A killed agent often reports no cost, and one unknown cost would leave all the others out. */
export function failureOf({ cell }: Evidence, usualCost: number | null): Outcome {
  const spend = currentSpendOf([cell]);
  const estimate = usualCost === null ? null : spend.known_cost_usd + usualCost;
  return { solved: 0, cost: spend.cost_usd ?? estimate };
}

export function meanOutcome(trials: Outcome[]): Outcome {
  return {
    solved: mean(trials.map(({ solved }) => solved)),
    cost: meanIfKnown(trials.map(({ cost }) => cost)),
  };
}

/**
 * The fields in which a leader must lead too: with its own lost cells as failures, and with
 * everybody's, since a rival's also hide bugs from the comparison. A cell counts only where a rival
 * was scored. Empty if there is no such cell.
 */
export function fieldsWithLostCells(entrants: Entrant[], leader: string): Entrant[][] {
  const failed = entrants.map((one) => withLostAsFailed(one, entrants));
  const losers = failed.filter((one) => !entrants.includes(one)).map(({ key }) => key);
  const ofLeader = entrants.map((one) =>
    one.key === leader ? withLostAsFailed(one, entrants) : one,
  );
  return [
    ...(losers.includes(leader) ? [ofLeader] : []),
    ...(losers.some((key) => key !== leader) ? [failed] : []),
  ];
}

/** The entrant itself, if it lost no cell where a rival was scored. */
export function withLostAsFailed(entrant: Entrant, field: Entrant[]): Entrant {
  const rivals = field.filter((other) => other !== entrant);
  const lost = [...(entrant.ifLostFailed ?? [])].filter(([bug]) =>
    rivals.some(({ outcomes }) => outcomes.has(bug)),
  );
  if (lost.length === 0) return entrant;
  return { key: entrant.key, outcomes: new Map([...entrant.outcomes, ...lost]) };
}

export function meanIfKnown(costs: (number | null)[]): number | null {
  const known = costs.filter((cost) => cost !== null);
  return known.length === costs.length && known.length > 0 ? mean(known) : null;
}

/** The bugs that all of them attempted, in the order of their names. */
export function sharedBugs(entrants: Entrant[]): string[] {
  const bugs = [...(entrants[0]?.outcomes.keys() ?? [])];
  return bugs.filter((bug) => entrants.every(({ outcomes }) => outcomes.has(bug))).sort();
}

export function outcomesOn({ outcomes }: Entrant, bugs: string[]): Outcome[] {
  return bugs.flatMap((bug) => outcomes.get(bug) ?? []);
}
