import type { Ledger } from '../../cache/ledger.ts';
import type { Candidate } from '../bench/candidates.ts';
import { type Cell, cellOf } from '../bench/cell.ts';
import { capsulesOf, type Matrix } from '../bench/matrix.ts';
import type { Bug } from '../bench/project.ts';

/** Which bugs and candidates a report is about. */
export interface Scope {
  matrix: Matrix;
  bugs: Bug[];
  candidates: Candidate[];
}

/**
 * A report covers the whole project, so that driving one cell does not shrink it. Only `summarize`
 * narrows it.
 */
export function scopeOf(matrix: Matrix, narrow: boolean): Scope {
  return {
    matrix,
    bugs: narrow ? matrix.bugs : capsulesOf(matrix.project),
    candidates: narrow && matrix.choice.candidate ? matrix.candidates : matrix.known,
  };
}

/** Every cell in scope that the ledger has anything of, in whatever trial. */
export function recordedCells({ matrix, bugs, candidates }: Scope): Cell[] {
  const { ledger } = matrix.bench;
  return bugs.flatMap((bug) => {
    const keys = new Set(ledger.children(bug.name));
    return candidates
      .filter(({ key }) => keys.has(key))
      .flatMap((candidate) => recordedTrials(ledger, bug, candidate));
  });
}

function recordedTrials(ledger: Ledger, bug: Bug, candidate: Candidate): Cell[] {
  const names = ledger.children(`${bug.name}/${candidate.key}`);
  const trials = names.filter((name) => /^t\d+$/.test(name)).map((name) => Number(name.slice(1)));
  return trials.sort((left, right) => left - right).map((trial) => cellOf(bug, candidate, trial));
}
