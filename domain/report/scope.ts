import type { Ledger } from '../../cache/ledger.ts';
import type { Candidate } from '../bench/candidates.ts';
import { type Cell, cellOf } from '../bench/cell.ts';
import type { Matrix } from '../bench/matrix.ts';
import type { Bug, Project } from '../bench/project.ts';
import { capsulesOf } from '../bench/projects.ts';

/** Which bugs and candidates a report is about. */
export interface Scope {
  matrix: Matrix;
  projects: Project[];
  bugs: Bug[];
  candidates: Candidate[];
  /** Whether it leaves out a bug or a candidate of its projects. */
  isNarrowed: boolean;
}

/**
 * A report covers whole projects, so that driving one cell does not shrink it. Only `summarize`
 * narrows it.
 */
export function scopeOf(matrix: Matrix, narrow: boolean): Scope {
  const { projects, choice } = matrix;
  return {
    matrix,
    projects,
    bugs: narrow ? matrix.bugs : projects.flatMap(capsulesOf),
    candidates: narrow && choice.candidate ? matrix.candidates : matrix.known,
    isNarrowed: narrow && (choice.bug ?? choice.candidate) !== undefined,
  };
}

export function scopeOfProject(scope: Scope, project: Project): Scope {
  return {
    ...scope,
    projects: [project],
    bugs: scope.bugs.filter((bug) => bug.project === project),
  };
}

/** What a report calls a bug, from its "project/id". It is the same whichever command writes it. */
export function shortName(name: string, projects: unknown[]): string {
  return projects.length > 1 ? name : name.slice(name.indexOf('/') + 1);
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
