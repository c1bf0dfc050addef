import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { GraphFindings } from '../../domain/evidence/cell-state.ts';
import { isResultCurrent } from '../../domain/report/results.ts';
import { Build } from '../../pipeline/build.ts';
import type { Task } from '../../pipeline/rule.ts';
import { arm } from '../../rules/arm.ts';
import { audit } from '../../rules/audit.ts';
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
  for (const cell of matrix.cells) {
    await build.resolve(audit(cell));
    await build.resolve(score(cell));
  }
  return (task) => build.peek(task);
}

export function matrixStatusOf(matrix: Matrix, peek: Peek, more?: GraphFindings): MatrixStatus {
  const bugs = new Map(matrix.bugs.map((bug) => [bug, bugStatusOf(bug, peek)]));
  const cells = matrix.cells.flatMap((cell) => {
    const bug = bugs.get(cell.bug);
    return bug ? [cellStatusOf(cell, bug, peek, more)] : [];
  });
  return { matrix, bugs: [...bugs.values()], cells, peek };
}

/** The state of every bug and cell. `status`, readiness and completion all derive from it. */
export async function readMatrixStatus(
  matrix: Matrix,
  isResultFileCurrent = isResultCurrent,
): Promise<MatrixStatus> {
  return matrixStatusOf(matrix, await readGraph(matrix), { isResultFileCurrent });
}
