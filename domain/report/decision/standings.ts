// Each agent's rate and cost. The advice, the plots and the tables all show these.

import { counted } from '../../bench/words.ts';
import { roundUsd } from '../../evidence/cost.ts';
import { rounded, wilson } from '../statistics.ts';
import type { Words } from '../wording.ts';
import type { Odds } from './odds.ts';
import { type Entrant, meanOutcome, outcomesOn, sharedBugs } from './outcomes.ts';

export interface Performance {
  bugs: number;
  rate: number;
  interval: number[];
  /** Of the attempts that were scored. Replaced and lost ones are spend, and no cost of a task. */
  cost_per_bug_usd: number | null;
  cost_per_solve_usd: number | null;
}

export interface CandidateStanding extends Performance {
  candidate: string;
  /** Those that are compared are on the same bugs. Any other is on its own. */
  compared: boolean;
  /** None that it is compared with solves more for no more, or as much for less. */
  on_frontier: boolean;
}

export function performanceOn(entrant: Entrant, bugs: string[]): Performance {
  const { solved, cost } = meanOutcome(outcomesOn(entrant, bugs));
  return {
    bugs: bugs.length,
    rate: rounded(solved),
    interval: wilson(solved * bugs.length, bugs.length).map((end) => rounded(end)),
    cost_per_bug_usd: cost === null ? null : rounded(cost),
    cost_per_solve_usd: cost === null || solved === 0 ? null : roundUsd(cost / solved),
  };
}

/** Those that are compared first, in the order of the odds, and then by rate. */
export function standingsOf(entrants: Entrant[], odds: Odds | undefined): CandidateStanding[] {
  const compared = odds ? inOrderOf(odds, entrants) : onSameBugs(entrants);
  const shared = sharedBugs(compared);
  const field = compared.map((one) => ({ candidate: one.key, ...performanceOn(one, shared) }));
  const others = entrants
    .filter((one) => !compared.includes(one))
    .map((one) => ({ candidate: one.key, ...performanceOn(one, sharedBugs([one])) }));
  return [
    ...(odds ? field : byRate(field)).map((one) => ({
      ...one,
      compared: true,
      on_frontier: isOnFrontier(one, field),
    })),
    ...byRate(others).map((one) => ({ ...one, compared: false, on_frontier: false })),
  ];
}

export function isOnFrontier(one: Performance, field: Performance[]): boolean {
  return one.cost_per_bug_usd !== null && !field.some((other) => beats(other, one));
}

function beats(one: Performance, other: Performance): boolean {
  const saving = (other.cost_per_bug_usd ?? 0) - (one.cost_per_bug_usd ?? Infinity);
  const gain = one.rate - other.rate;
  return saving >= 0 && gain >= 0 && saving + gain > 0;
}

function inOrderOf({ chances }: Odds, entrants: Entrant[]): Entrant[] {
  return chances.flatMap((chance) => entrants.filter(({ key }) => key === chance.key));
}

/** With too few bugs for odds, they can still stand side by side if all have the same ones. */
function onSameBugs(entrants: Entrant[]): Entrant[] {
  const shared = sharedBugs(entrants).length;
  return entrants.every(({ outcomes }) => outcomes.size === shared) ? entrants : [];
}

function byRate<Row extends Performance>(rows: Row[]): Row[] {
  return rows.toSorted((left, right) => right.rate - left.rate);
}

/** Which bugs the standings rest on. */
export function standingsBasis(standings: CandidateStanding[], words: Words): string {
  const shared = standings.find(({ compared }) => compared)?.bugs;
  const apart = standings.filter(({ compared }) => !compared).map(({ candidate }) => candidate);
  if (shared === undefined)
    return `Each is on its own ${words.task}s, so they cannot be compared yet.`;
  const tasks = counted(shared, words.task);
  if (standings.length === 1) return `On ${tasks}.`;
  if (apart.length === 0) return `All are on the same ${tasks}.`;
  return `All are on the same ${tasks}, but for ${apart.join(', ')}, on ${apart.length > 1 ? 'their' : 'its'} own.`;
}
