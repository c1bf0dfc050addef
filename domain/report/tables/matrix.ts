import type { Evidence } from '../../evidence/cell-state.ts';
import type { BugRow } from '../bug-row.ts';
import { shortName } from '../scope.ts';
import type { Report } from '../summary.ts';

export interface MatrixRow {
  bug: BugRow;
  /** With its project, if the report has several. */
  name: string;
  /** For each candidate in the ranking. */
  trials: Evidence[][];
}

export function wordFor({ quality, state }: Evidence): string {
  return quality ?? state;
}

export function matrixOf({ summary, byBug }: Report): MatrixRow[] {
  const rows = [...byBug.values()];
  return summary.bugs.map((bug, index) => ({
    bug,
    name: shortName(`${bug.project}/${bug.id}`, summary.projects),
    trials: summary.ranking.map(
      (key) => rows[index]?.filter(({ cell }) => cell.candidate.key === key) ?? [],
    ),
  }));
}
