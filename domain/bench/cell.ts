import { join } from 'node:path';
import type { Slot } from '../../cache/ledger.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Bench } from './bench.ts';
import type { Candidate } from './candidates.ts';
import type { Bug } from './project.ts';

export const MAX_CELLS = 100_000;

/** The round of the cells that name none. */
export const FIRST_ROUND = 'first';

export interface Cell {
  bench: Bench;
  bug: Bug;
  candidate: Candidate;
  trial: number;
  /** Absent in the first round, whose names, keys and files do not mention it. */
  round?: string;
  /** "project/bug/candidate/t1", or "project/bug/candidate/t1@round": its id in keys. */
  name: string;
  /** Its attempts, in the ledger. */
  slot: Slot;
}

export function cellOf(bug: Bug, candidate: Candidate, trial: number, round = FIRST_ROUND): Cell {
  const { bench } = bug;
  const inRound = round === FIRST_ROUND ? {} : { round };
  const name = `${bug.name}/${candidate.key}/t${trial}${roundSuffix(inRound)}`;
  return { bench, bug, candidate, trial, ...inRound, name, slot: bench.ledger.slot(name) };
}

export function roundOf({ round }: Cell): string {
  return round ?? FIRST_ROUND;
}

/** Says which round of a candidate is meant on a bug. */
export type RoundChoice = (bug: Bug, candidate: Candidate) => string;

/** A bug's candidates together, trial by trial. */
export function cellsOf(
  bugs: Bug[],
  candidates: Candidate[],
  trials: number,
  roundFor?: RoundChoice,
): Cell[] {
  const count = bugs.length * candidates.length * trials;
  if (count === 0) return [];
  if (count > MAX_CELLS) {
    const remedy = 'Choose fewer with --bug, --candidate or --trials.';
    throw new InputError(`That is ${count} cells, and the limit is ${MAX_CELLS}. ${remedy}`);
  }
  const numbers = Array.from({ length: trials }, (_, index) => index + 1);
  return bugs.flatMap((bug) =>
    numbers.flatMap((trial) =>
      candidates.map((one) => cellOf(bug, one, trial, roundFor?.(bug, one))),
    ),
  );
}

/** Names a bug's and a candidate's place in the matrix, which all their trials share. */
export function placeIn(bug: Bug | undefined, candidate: Candidate | undefined): string {
  return `${bug?.name} ${candidate?.key}`;
}

/** How a person would name the cell. */
export function labelOf({ bug, candidate, trial, round }: Cell): string {
  const notes = [round && `round ${round}`, trial > 1 && `trial ${trial}`].filter(Boolean);
  return `${bug.label} × ${candidate.key}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

export function treatmentOf(candidate: Candidate): string {
  return candidate.agent === 'kitsoki' ? 'kitsoki' : 'single';
}

export function preparedName(cell: Cell): string {
  const { bug, candidate } = cell;
  return `${bug.project.id}-${bug.id}-${candidate.key}${fileSuffix(cell)}`;
}

export function resultPath(cell: Cell): string {
  const { bench, bug, candidate } = cell;
  const treatment = treatmentOf(candidate);
  const name = `${bug.project.id}-${bug.id}-${candidate.key}-${treatment}${fileSuffix(cell)}`;
  return join(bench.results, 'cells', `${name}.json`);
}

function fileSuffix(cell: Cell): string {
  return (cell.trial > 1 ? `-t${cell.trial}` : '') + roundSuffix(cell);
}

/** No id holds an "@", so a round's names cannot be those of another cell. */
export function roundSuffix({ round }: Pick<Cell, 'round'>): string {
  return round ? `@${round}` : '';
}
