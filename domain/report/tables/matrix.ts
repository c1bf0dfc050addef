import type { Evidence } from '../../evidence/cell-state.ts';
import type { BugRow } from '../bug-row.ts';
import { shortName } from '../scope.ts';
import type { Report, Summary } from '../summary.ts';
import { hasBothKinds, wordsOfKinds } from '../wording.ts';

export interface MatrixRow {
  bug: BugRow;
  /** With its project, if the report has several. */
  name: string;
  /** Its kind, if the report has both. Otherwise empty. */
  kindCells: string[];
  /** For each candidate in the ranking. */
  trials: Evidence[][];
}

export function wordFor({ quality, state }: Evidence): string {
  return quality ?? state;
}

/** The headings of a row's `name` and `kindCells`. */
export function leadingColumns({ kinds }: Summary): string[] {
  return [wordsOfKinds(kinds).Task, ...(hasBothKinds(kinds) ? ['Kind'] : [])];
}

export function matrixTitle({ kinds }: Summary): string {
  return `${wordsOfKinds(kinds).Task}s`;
}

export function matrixOf({ summary, byBug }: Report): MatrixRow[] {
  const rows = [...byBug.values()];
  return summary.bugs.map((bug, index) => ({
    bug,
    name: shortName(`${bug.project}/${bug.id}`, summary.projects),
    kindCells: hasBothKinds(summary.kinds) ? [bug.kind] : [],
    trials: summary.ranking.map(
      (key) => rows[index]?.filter(({ cell }) => cell.candidate.key === key) ?? [],
    ),
  }));
}
