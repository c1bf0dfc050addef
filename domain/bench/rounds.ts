// Which rounds the ledger holds, and which of them is a candidate's newest.

import type { Entry } from '../../cache/ledger.ts';
import type { Candidate } from './candidates.ts';
import { type Cell, cellOf, FIRST_ROUND, type RoundChoice, roundOf } from './cell.ts';
import { getOrAdd, groupBy } from './maps.ts';
import type { Bug } from './project.ts';

export interface Round {
  name: string;
  cells: Cell[];
}

const SLOT_NAME = /^t(\d+)(?:@(.+))?$/;

/** Every cell of these bugs and candidates that the ledger has, in whatever trial and round. */
export function listCells(bugs: Bug[], candidates: Candidate[]): Cell[] {
  return bugs.flatMap((bug) => {
    const keys = new Set(bug.bench.ledger.children(bug.name));
    return candidates.filter(({ key }) => keys.has(key)).flatMap((one) => listTrials(bug, one));
  });
}

function listTrials(bug: Bug, candidate: Candidate): Cell[] {
  const cells = bug.bench.ledger.children(`${bug.name}/${candidate.key}`).flatMap((name) => {
    const [, trial, round] = name.match(SLOT_NAME) ?? [];
    return trial ? cellOf(bug, candidate, Number(trial), round) : [];
  });
  return cells.sort((left, right) => left.trial - right.trial);
}

/**
 * One candidate's rounds, oldest first. A round is as old as its earliest claim, so finishing an
 * old round later does not move it, and every clone finds the same order.
 */
export function readRounds(cells: Cell[]): Round[] {
  const rounds = [...groupBy(cells, roundOf)].map(([name, own]) => ({
    name,
    cells: own,
    rank: name === FIRST_ROUND ? '' : `${readStart(own) ?? ''} ${name}`,
  }));
  return rounds.sort((left, right) => (left.rank < right.rank ? -1 : 1));
}

/** When the earliest attempt on these cells began. */
export function readStart(cells: Cell[]): string | undefined {
  const claims = cells.flatMap(({ slot }) =>
    slot.entries.map((entry) => entry.claim<{ started_at: string }>()),
  );
  return claims.flatMap((claim) => claim?.started_at ?? []).sort()[0];
}

/**
 * Chooses each candidate's newest round among `recorded`. It does so project by project, so that
 * a project's report is the same whichever others are chosen with it.
 */
export function newestRounds(recorded: Cell[]): RoundChoice {
  const groupOf = (bug: Bug, { key }: Candidate): string => `${bug.project.id} ${key}`;
  const groups = groupBy(recorded, ({ bug, candidate }) => groupOf(bug, candidate));
  const newest = new Map<string, string>();
  return (bug, candidate) => {
    const group = groupOf(bug, candidate);
    return getOrAdd(newest, group, () => readNewest(groups.get(group) ?? []));
  };
}

/** A round in which no drive ran to an end, as with an expired key, does not replace one that did. */
function readNewest(cells: Cell[]): string {
  if (!cells.some(({ round }) => round)) return FIRST_ROUND;
  const rounds = readRounds(cells);
  const worked = rounds.findLast((round) =>
    round.cells.some(({ slot }) => slot.entries.some(holdsWork)),
  );
  return (worked ?? rounds.at(-1))?.name ?? FIRST_ROUND;
}

function holdsWork(entry: Entry): boolean {
  const ended = entry.document<{ ended: string }>('attempt.json')?.ended ?? 'interrupted';
  return ended === 'interrupted' ? entry.names.includes('accepted.json') : ended !== 'pending';
}

/** Names the rounds that these cells are of. Undefined if all are of the first. */
export function roundsSentence(cells: Cell[]): string | undefined {
  if (!cells.some(({ round }) => round)) return undefined;
  const rounds = [...groupBy(cells, roundOf)];
  const parts = rounds.map(([name, own]) => {
    const keys = [...new Set(own.map(({ candidate }) => candidate.key))];
    return rounds.length > 1 ? `round ${name} for ${keys.join(', ')}` : `round ${name}`;
  });
  return `This is ${parts.join('; ')}.`;
}
