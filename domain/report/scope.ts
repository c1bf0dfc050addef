import type { Candidate } from '../bench/candidates.ts';
import { type Cell, type RoundChoice, roundOf } from '../bench/cell.ts';
import type { Matrix } from '../bench/matrix.ts';
import type { Bug, Project } from '../bench/project.ts';
import { capsulesOf } from '../bench/projects.ts';
import { listCells, newestRounds } from '../bench/rounds.ts';

/** Which bugs and candidates a report is about. */
export interface Scope {
  matrix: Matrix;
  projects: Project[];
  bugs: Bug[];
  candidates: Candidate[];
  /** Without it, each candidate's newest round. */
  round?: string;
  /** Whether a bug, a candidate or a round was chosen. */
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
    round: narrow ? choice.round : undefined,
    isNarrowed: narrow && (choice.bug ?? choice.candidate ?? choice.round) !== undefined,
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

/** The cells in scope that the ledger has anything of, in whatever trial. */
export interface Recorded {
  /** Those of the round that is reported. */
  cells: Cell[];
  ofEveryRound: Cell[];
  roundFor: RoundChoice;
}

export function readRecorded({ projects, bugs, candidates, round }: Scope): Recorded {
  const ofProjects = listCells(projects.flatMap(capsulesOf), candidates);
  const roundFor = round ? () => round : newestRounds(ofProjects);
  const chosen = new Set(bugs);
  const ofEveryRound = ofProjects.filter(({ bug }) => chosen.has(bug));
  const cells = ofEveryRound.filter((cell) => roundOf(cell) === roundFor(cell.bug, cell.candidate));
  return { cells, ofEveryRound, roundFor };
}

export function recordedCells(scope: Scope): Cell[] {
  return readRecorded(scope).cells;
}
