// The fragment of each view's address. Ids hold no "~", so no two can be the same.

import type { Cell } from '../../../bench/cell.ts';
import type { Bug } from '../../../bench/project.ts';

export function cellAnchor({ bug, candidate, trial }: Cell): string {
  return `${bug.name}~${candidate.key}~${trial}`;
}

export function bugAnchor({ name }: Bug): string {
  return `~${name}`;
}

export function rowAnchor({ name }: Bug): string {
  return `~~${name}`;
}

/** The matrix, with these filters. Without scripts it shows every row. */
export function matrixAddress(filters: Record<string, string>): string {
  return `?${new URLSearchParams(filters)}#matrix`;
}
