import type { Cell } from '../../domain/bench/cell.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { GraphFindings } from '../../domain/evidence/cell-state.ts';
import { Build } from '../../pipeline/build.ts';
import type { Task } from '../../pipeline/rule.ts';
import { arm } from '../../rules/arm.ts';
import { audit } from '../../rules/audit.ts';
import { result } from '../../rules/result.ts';
import { score } from '../../rules/score.ts';
import { strength } from '../../rules/strength.ts';
import { type BugStatus, bugStatusOf, type Peek } from './bug.ts';
import { type CellStatus, cellStatusOf } from './cell.ts';

export interface MatrixStatus {
  matrix: Matrix;
  bugs: BugStatus[];
  cells: CellStatus[];
  peek: Peek;
}

/** Walks the whole graph without running or writing anything. */
export async function readGraph(
  matrix: Matrix,
  more: (bug: Bug) => Task[] = () => [],
): Promise<Peek> {
  const { records } = matrix.bench;
  const build = new Build({
    records,
    readOnly: true,
    jobs: 1,
    signal: new AbortController().signal,
    listener() {},
  });
  for (const task of matrix.bugs.flatMap((bug) => [arm(bug), strength(bug), ...more(bug)]))
    await build.resolve(task);
  for (const cell of matrix.cells)
    for (const rule of [audit, score, result]) await build.resolve<unknown>(rule(cell));
  return (task) => build.peek(task);
}

export function matrixStatusOf(
  matrix: Matrix,
  peek: Peek,
  more?: (cell: Cell) => GraphFindings,
): MatrixStatus {
  const bugs = new Map(matrix.bugs.map((bug) => [bug, bugStatusOf(bug, peek)]));
  const cells = matrix.cells.flatMap((cell) => {
    const bug = bugs.get(cell.bug);
    return bug ? [cellStatusOf(cell, bug, peek, more?.(cell))] : [];
  });
  return { matrix, bugs: [...bugs.values()], cells, peek };
}

/** The state of every bug and cell. `status`, readiness and completion all derive from it. */
export async function readMatrixStatus(
  matrix: Matrix,
  more?: (cell: Cell) => GraphFindings,
): Promise<MatrixStatus> {
  return matrixStatusOf(matrix, await readGraph(matrix), more);
}
