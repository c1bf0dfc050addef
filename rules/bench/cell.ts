import { join } from 'node:path';
import type { Candidate } from './candidates.ts';
import type { Bug } from './project.ts';

export interface Cell {
  bug: Bug;
  candidate: Candidate;
  trial: number;
  /** "project/bug/candidate/t1": its id in keys, and its slot in the ledger. */
  name: string;
}

export function cellOf(bug: Bug, candidate: Candidate, trial: number): Cell {
  return { bug, candidate, trial, name: `${bug.name}/${candidate.key}/t${trial}` };
}

/** How a person would name the cell. */
export function labelOf({ bug, candidate, trial }: Cell): string {
  return `${bug.id} × ${candidate.key}${trial > 1 ? ` (trial ${trial})` : ''}`;
}

export function treatmentOf(candidate: Candidate): string {
  return candidate.agent === 'kitsoki' ? 'kitsoki' : 'single';
}

export function preparedName({ bug, candidate, trial }: Cell): string {
  return `${bug.project.id}-${bug.id}-${candidate.key}${trialSuffix(trial)}`;
}

export function resultPath({ bug, candidate, trial }: Cell): string {
  const name = `${bug.project.id}-${bug.id}-${candidate.key}-${treatmentOf(candidate)}${trialSuffix(trial)}`;
  return join(bug.project.bench.results, 'cells', `${name}.json`);
}

function trialSuffix(trial: number): string {
  return trial > 1 ? `-t${trial}` : '';
}
