import { join } from 'node:path';
import type { Slot } from '../../cache/ledger.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Bench } from './bench.ts';
import type { Candidate } from './candidates.ts';
import type { Bug } from './project.ts';

export const MAX_CELLS = 100_000;

export interface Cell {
  bench: Bench;
  bug: Bug;
  candidate: Candidate;
  trial: number;
  /** "project/bug/candidate/t1": its id in keys. */
  name: string;
  /** Its attempts, in the ledger. */
  slot: Slot;
}

export function cellOf(
  bug: Bug,
  candidate: Candidate,
  trial: number,
  name = `${bug.name}/${candidate.key}/t${trial}`,
): Cell {
  const { bench } = bug;
  return { bench, bug, candidate, trial, name, slot: bench.ledger.slot(name) };
}

/** A bug's candidates together, trial by trial. */
export function cellsOf(bugs: Bug[], candidates: Candidate[], trials: number): Cell[] {
  const count = bugs.length * candidates.length * trials;
  if (count === 0) return [];
  if (count > MAX_CELLS) {
    const remedy = 'Choose fewer with --bug, --candidate or --trials.';
    throw new InputError(`That is ${count} cells, and the limit is ${MAX_CELLS}. ${remedy}`);
  }
  const numbers = Array.from({ length: trials }, (_, index) => index + 1);
  return bugs.flatMap((bug) =>
    numbers.flatMap((trial) => candidates.map((one) => cellOf(bug, one, trial))),
  );
}

/** Names a bug's and a candidate's place in the matrix, which all their trials share. */
export function placeIn(bug: Bug | undefined, candidate: Candidate | undefined): string {
  return `${bug?.name} ${candidate?.key}`;
}

/** How a person would name the cell. */
export function labelOf({ bug, candidate, trial }: Cell): string {
  const trialNote = trial > 1 ? ` (trial ${trial})` : '';
  return `${bug.label} × ${candidate.key}${trialNote}`;
}

export function treatmentOf(candidate: Candidate): string {
  return candidate.agent === 'kitsoki' ? 'kitsoki' : 'single';
}

export function preparedName({ bug, candidate, trial }: Cell): string {
  return `${bug.project.id}-${bug.id}-${candidate.key}${trialSuffix(trial)}`;
}

export function resultPath({ bench, bug, candidate, trial }: Cell): string {
  const treatment = treatmentOf(candidate);
  const name = `${bug.project.id}-${bug.id}-${candidate.key}-${treatment}${trialSuffix(trial)}`;
  return join(bench.results, 'cells', `${name}.json`);
}

function trialSuffix(trial: number): string {
  return trial > 1 ? `-t${trial}` : '';
}
