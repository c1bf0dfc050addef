import type { Count } from '../../../manifest/types.ts';
import { isControl } from '../../bench/candidates.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Evidence } from '../../evidence/cell-state.ts';
import { costOf } from '../../evidence/cost.ts';
import { IS_FIX } from '../../evidence/patch-notes.ts';
import { mean } from '../statistics.ts';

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
  const scored = evidence.filter(({ state }) => state === 'scored');
  const byBug = [...groupBy(scored, ({ cell }) => cell.bug.name)];
  return { key, outcomes: new Map(byBug.map(([bug, trials]) => [bug, outcomeOf(trials, count)])) };
}

function outcomeOf(trials: Evidence[], count: Count): Outcome {
  const costs = trials.map(({ attempt, cell }) =>
    attempt ? costOf(attempt, cell.candidate).usd : null,
  );
  return {
    solved: mean(trials.map((trial) => Number(IS_FIX[count](trial)))),
    cost: meanIfKnown(costs),
  };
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
