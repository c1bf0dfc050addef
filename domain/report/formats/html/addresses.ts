// The fragment of each view's address. Ids hold no "~", so no two can be the same.

import type { Cell } from '../../../bench/cell.ts';
import type { Bug } from '../../../bench/project.ts';

interface NamedCell {
  project: string;
  bug: string;
  candidate: string;
  trial: number;
}

export function cellAnchor({ bug, candidate, trial }: Cell): string {
  return cellAnchorOf({ project: bug.project.id, bug: bug.id, candidate: candidate.key, trial });
}

/** For a cell as the summary names it. */
export function cellAnchorOf({ project, bug, candidate, trial }: NamedCell): string {
  return `${project}/${bug}~${candidate}~${trial}`;
}

export function bugAnchor({ name }: Pick<Bug, 'name'>): string {
  return `~${name}`;
}

export function rowAnchor({ name }: Bug): string {
  return `~~${name}`;
}

/** The matrix, with these filters. Without scripts it shows every row. */
export function matrixAddress(filters: Record<string, string>): string {
  return `?${new URLSearchParams(filters)}#matrix`;
}
