import { join } from 'node:path';
import { toJson, writeIfChanged } from '../../cache/files.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import { idOf } from '../../domain/bench/projects.ts';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { matchesEvidence } from '../../domain/report/results.ts';
import type { RunOptions } from '../run/run.ts';
import { type MatrixStatus, readMatrixStatus } from '../status/matrix.ts';
import { type Completion, completionOf } from './completion.ts';
import { preflight } from './preflight.ts';
import { type Readiness, readinessOf } from './readiness.ts';

export interface Assessment {
  status: MatrixStatus;
  readiness: Readiness;
  completion: Completion;
}

/** Looks, and proves nothing new: a bug that was never armed stays unarmed. */
export async function assess(matrix: Matrix, options: RunOptions): Promise<Assessment> {
  // A missing login is no obstacle to a candidate whose cells are all scored, or pending for that
  // very reason.
  const open = new Set(
    matrix.cells.filter((cell) => !readEvidence(cell)?.quality).map((cell) => cell.candidate),
  );
  const checked = await preflight(matrix, options, { toDrive: [...open], storedProbesOnly: true });
  const status = await readMatrixStatus(matrix, (cell) => ({
    isResultFileEdited: !matchesEvidence(cell),
  }));
  const readiness = readinessOf(status, checked);
  return { status, readiness, completion: completionOf(status, readiness) };
}

/** No project's id starts with "_". */
const SEVERAL_PROJECTS = '_bench';

export type PageKind = '' | '-completion' | '-handoffs';

/** Writes a page and its JSON, and perhaps a copy of the page. Returns where the page is. */
export function writePage(
  matrix: Matrix,
  kind: PageKind,
  page: { json: object; text: string },
  copy?: string,
): string {
  const name = matrix.projects.length === 1 ? idOf(matrix.projects) : SEVERAL_PROJECTS;
  const stem = join(matrix.bench.output, 'readiness', name + kind);
  writeIfChanged(`${stem}.json`, toJson(page.json));
  for (const path of [`${stem}.md`, copy ?? []].flat()) writeIfChanged(path, page.text);
  return copy ?? `${stem}.md`;
}
