import { Build } from '../../pipeline/build.ts';
import type { Task } from '../../pipeline/rule.ts';
import { arm } from '../arm/arm.ts';
import { strength } from '../arm/strength.ts';
import { audit } from '../audit/audit.ts';
import type { Matrix } from '../bench/matrix.ts';
import type { Bug } from '../bench/project.ts';
import { score } from '../score/score.ts';
import { type BugView, type Peek, viewBug } from './bug.ts';
import { type CellView, viewCell } from './cell.ts';

export interface Survey {
  matrix: Matrix;
  bugs: BugView[];
  cells: CellView[];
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

export function surveyOf(matrix: Matrix, peek: Peek, checkResultFiles = false): Survey {
  const bugs = new Map(matrix.bugs.map((bug) => [bug, viewBug(bug, peek)]));
  const cells = matrix.cells.flatMap((cell) => {
    const bug = bugs.get(cell.bug);
    return bug ? [viewCell(cell, bug, peek, checkResultFiles)] : [];
  });
  return { matrix, bugs: [...bugs.values()], cells, peek };
}

/** How everything stands now. `status`, readiness and completion are all views of this. */
export async function survey(matrix: Matrix): Promise<Survey> {
  return surveyOf(matrix, await readGraph(matrix), true);
}
