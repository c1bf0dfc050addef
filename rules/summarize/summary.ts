import type { Cell } from '../bench/cell.ts';
import { type Evidence, evidenceOf } from '../evidence/evidence.ts';
import { recordedCells, type Scope } from './collect.ts';
import { resultOf } from './results.ts';

export interface Rollup {
  n: number;
  solved: number;
  partial: number;
  failed: number;
  pending: number;
  attempted: number;
  solve_rate: number;
}

/** All that the reports say. */
export interface Summary {
  project: string;
  headline: string;
  cells: object[];
  rollup: { by_candidate: Record<string, Rollup> };
}

export interface Report {
  summary: Summary;
  cells: Cell[];
  evidence: Evidence[];
}

export function reportOf(scope: Scope): Report {
  const cells = recordedCells(scope);
  const evidence = cells.flatMap((cell) => evidenceOf(cell) ?? []);
  const keys = scope.candidates.map(({ key }) => key).filter((key) => cells.some((cell) => cell.candidate.key === key));
  const rollups = keys.map((key) => [key, rollupOf(evidence.filter(({ cell }) => cell.candidate.key === key))]);
  const { solved, attempted, pending } = rollupOf(evidence);
  const project = scope.matrix.project.id;
  const summary = {
    project,
    headline: `${project} bake-off: ${solved}/${attempted} attempted solved${pending ? `; ${pending} pending` : ''}`,
    cells: evidence.flatMap((one) => resultOf(one) ?? []),
    rollup: { by_candidate: Object.fromEntries(rollups) },
  };
  return { summary, cells, evidence };
}

export function rollupOf(cells: Pick<Evidence, 'quality'>[]): Rollup {
  const count = (quality: Evidence['quality']): number => cells.filter((cell) => cell.quality === quality).length;
  const [solved, partial, failed, pending] = [count('solved'), count('partial'), count('failed'), count('pending')];
  const attempted = solved + partial + failed;
  const rate = attempted > 0 ? Number((solved / attempted).toFixed(3)) : 0;
  return { n: attempted + pending, solved, partial, failed, pending, attempted, solve_rate: rate };
}
