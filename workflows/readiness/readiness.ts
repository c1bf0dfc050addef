import { join } from 'node:path';
import { handoffFiles } from '../../domain/attempt/handoff.ts';
import { resultPath } from '../../domain/bench/cell.ts';
import { idOf } from '../../domain/bench/projects.ts';
import { counted } from '../../domain/bench/words.ts';
import { describeArming } from '../../domain/judge/arming.ts';
import { describeStrength } from '../../domain/judge/strength.ts';
import { type Rollup, rollupOf } from '../../domain/report/figures.ts';
import type { BugStatus } from '../status/bug.ts';
import type { CellStatus } from '../status/cell.ts';
import type { MatrixStatus } from '../status/matrix.ts';
import { commandFor } from './commands.ts';
import type { Preflight } from './preflight.ts';

/** A cell that needs something, and the command that gives it. */
export interface Todo {
  project: string;
  bug: string;
  candidate: string;
  trial: number;
  state: CellStatus['state'];
  why: string;
  command: string;
  pending_command?: string;
}

export interface Readiness {
  ok: boolean;
  project: string;
  preflight: Preflight;
  arming: { verified: boolean; note: string; bugs: { id: string; armed: boolean; note: string }[] };
  drive_plan: { commands: string[] };
  results: {
    cells_dir: string;
    selected_cells: number;
    scored_cells: number;
    missing_cells: number;
    stale_result_cells: number;
    prepared_cells: number;
    stale_prepared_cells: number;
    unprepared_cells: number;
    rollup: { by_candidate: Record<string, Rollup> };
  };
  prepared: {
    dir: string;
    cells: { bug: string; candidate: string; trial: number; path: string }[];
    stale: Todo[];
  };
  unprepared: Todo[];
  missing: Todo[];
  stale_results: (Todo & { stale_reason: string; _path: string })[];
  next_actions: string[];
}

/** Derived from the graph, which alone decides what is stale. */
export function readinessOf(status: MatrixStatus, preflight: Preflight): Readiness {
  const { matrix, cells } = status;
  const prepared = cells.filter(({ handoff }) => handoff === 'prepared');
  const toPrepare = (cellStatus: CellStatus): Todo =>
    todo(cellStatus, commandFor(matrix, 'drive', cellStatus.cell, '--no-drive'));
  const unprepared = cells.filter(({ handoff }) => handoff !== 'prepared').map(toPrepare);
  const stalePrepared = cells.filter(({ handoff }) => handoff === 'stale').map(toPrepare);
  const missing = cells
    .filter(({ quality }) => !quality)
    .map((cellStatus) => toResult(status, cellStatus));
  const staleResults = cells.filter(hasStaleResult).map((cellStatus) => {
    const next = toResult(status, cellStatus);
    return { ...next, stale_reason: next.why, _path: resultPath(cellStatus.cell) };
  });
  const arming = armingOf(status);
  return {
    ok: preflight.ok,
    project: idOf(matrix.projects),
    preflight,
    arming,
    drive_plan: { commands: cells.map(({ cell }) => commandFor(matrix, 'drive', cell, '--score')) },
    results: {
      cells_dir: join(matrix.bench.results, 'cells'),
      selected_cells: cells.length,
      scored_cells: cells.length - missing.length,
      missing_cells: missing.length,
      stale_result_cells: staleResults.length,
      prepared_cells: prepared.length,
      stale_prepared_cells: stalePrepared.length,
      unprepared_cells: unprepared.length,
      rollup: { by_candidate: rollupsOf(status) },
    },
    prepared: {
      dir: join(matrix.bench.output, 'prepared'),
      cells: prepared.map((cellStatus) => ({
        ...placeOf(cellStatus),
        path: handoffFiles(cellStatus.cell)['handoff file'],
      })),
      stale: stalePrepared,
    },
    unprepared,
    missing,
    stale_results: staleResults,
    next_actions: [
      ...(preflight.ok ? [] : ['Fix the preflight errors.']),
      ...(arming.verified ? [] : [`Arm the bugs: ${commandFor(matrix, 'arm')}`]),
      ...(unprepared.length > 0 ? [`Prepare every cell: ${commandFor(matrix, 'audit')}`] : []),
      ...(missing.length > 0
        ? [`Get ${counted(missing.length, 'result')}: ${commandFor(matrix, 'run')}`]
        : []),
      `Write the report: ${commandFor(matrix, 'summarize')}`,
    ],
  };
}

export function placeOf({
  cell,
}: CellStatus): Pick<Todo, 'project' | 'bug' | 'candidate' | 'trial'> {
  const { bug, candidate, trial } = cell;
  return { project: bug.project.id, bug: bug.id, candidate: candidate.key, trial };
}

function hasStaleResult({ state, storedState }: CellStatus): boolean {
  return storedState !== undefined && (state === 'stale' || storedState === 'stale');
}

function todo(cellStatus: CellStatus, command: string): Todo {
  const { changed, detail, state } = cellStatus;
  const why = changed.length > 0 ? `${changed.join(', ')} changed` : detail;
  return { ...placeOf(cellStatus), state, why, command };
}

function toResult({ matrix }: MatrixStatus, cellStatus: CellStatus): Todo {
  const { cell, needsDrive, storedState } = cellStatus;
  const isFree = !needsDrive || storedState === 'pending';
  const next = todo(
    cellStatus,
    isFree ? commandFor(matrix, 'score', cell) : commandFor(matrix, 'drive', cell, '--score'),
  );
  const reason = ['--reason', 'what blocks it'];
  return storedState
    ? next
    : { ...next, pending_command: commandFor(matrix, 'pending', cell, ...reason) };
}

function rollupsOf({ matrix, cells }: MatrixStatus): Record<string, Rollup> {
  const rollups = matrix.candidates.map((one) => [
    one.key,
    rollupOf(cells.filter(({ cell }) => cell.candidate === one)),
  ]);
  return Object.fromEntries(rollups);
}

function armingOf(status: MatrixStatus): Readiness['arming'] {
  const bugs = status.bugs.map((bugStatus) => ({
    id: bugStatus.bug.label,
    ...proofOf(bugStatus, status),
  }));
  const armed = bugs.filter((bug) => bug.armed).length;
  const total = counted(bugs.length, 'bug');
  const note = `${armed} of ${total} proved RED at the baseline and GREEN with the fix`;
  return { verified: bugs.length > 0 && armed === bugs.length, note, bugs };
}

/**
 * Only a proof counts: the cache's, or where the cache is gone, the one stored with a current
 * verdict.
 */
function proofOf(
  { bug, state, reason, arming, proved, strength }: BugStatus,
  { cells }: MatrixStatus,
): { armed: boolean; note: string } {
  const measured = strength ? `; ${describeStrength(strength)}` : '';
  if (arming) return { armed: arming.armed, note: describeArming(arming) + measured };
  const isJudged = cells.some(
    (cellStatus) => cellStatus.cell.bug === bug && cellStatus.storedState === 'scored',
  );
  if (state === 'unproven' && isJudged)
    return { armed: true, note: 'armed, by the proof stored with its verdicts' };
  const missing = proved ? 'its oracle is proved, but its suite has not run' : 'no current proof';
  return { armed: false, note: reason ?? missing };
}
