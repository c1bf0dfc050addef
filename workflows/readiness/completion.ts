import { labelOf } from '../../domain/bench/cell.ts';
import { someOf } from '../../domain/bench/words.ts';
import { isLive } from '../../domain/evidence/cell-state.ts';
import { rollupOf } from '../../domain/report/figures.ts';
import type { CellStatus } from '../status/cell.ts';
import type { MatrixStatus } from '../status/matrix.ts';
import type { Readiness } from './readiness.ts';

export interface Checks {
  preflight_ok: boolean;
  arming_verified: boolean;
  no_cost_ready: boolean;
  ready_to_drive: boolean;
  result_evidence_complete: boolean;
  live_scored: boolean;
}

/** The operator's verdict on a matrix. */
export interface Completion {
  ok: boolean;
  project: string;
  status: 'complete' | 'complete-with-pending' | 'ready-to-drive' | 'blocked';
  completed: boolean;
  requires_drive: boolean;
  repairable: boolean;
  checks: Checks;
  results: Record<string, number>;
  blockers: string[];
  drive_commands: string[];
  pending_commands: { project: string; bug: string; candidate: string; command: string }[];
  readiness: Readiness;
}

export function completionOf({ cells }: MatrixStatus, readiness: Readiness): Completion {
  const checks = checksOf(cells, readiness);
  const { solved, partial, failed, pending, attempted } = rollupOf(cells);
  const { cells_dir: _, rollup: __, scored_cells, ...counts } = readiness.results;
  const complete = pending > 0 ? 'complete-with-pending' : 'complete';
  const incomplete = checks.ready_to_drive ? 'ready-to-drive' : 'blocked';
  return {
    ok: checks.result_evidence_complete,
    project: readiness.project,
    status: checks.result_evidence_complete ? complete : incomplete,
    completed: checks.result_evidence_complete,
    requires_drive: cells.some(({ quality, needsDrive }) => !quality && needsDrive),
    repairable:
      checks.no_cost_ready && !checks.result_evidence_complete && counts.unprepared_cells > 0,
    checks,
    results: {
      ...counts,
      result_cells: scored_cells,
      attempted_cells: attempted,
      pending_cells: pending,
      solved_cells: solved,
      partial_cells: partial,
      failed_cells: failed,
      interrupted_cells: cells.filter(({ state }) => state === 'interrupted').length,
      error_cells: cells.filter(({ state }) => state === 'error').length,
    },
    blockers: blockersOf(cells, readiness),
    drive_commands: readiness.missing.map(({ command }) => command),
    pending_commands: readiness.missing.flatMap(
      ({ project, bug, candidate, pending_command: command }) =>
        command ? [{ project, bug, candidate, command }] : [],
    ),
    readiness,
  };
}

function checksOf(cells: CellStatus[], { preflight, arming }: Readiness): Checks {
  const noCostReady = preflight.ok && arming.verified && cells.length > 0;
  const evidenceComplete = noCostReady && cells.every(({ quality }) => quality !== null);
  return {
    preflight_ok: preflight.ok,
    arming_verified: arming.verified,
    no_cost_ready: noCostReady,
    ready_to_drive:
      noCostReady &&
      cells.every((cellStatus) => cellStatus.handoff === 'prepared' && !isLeaking(cellStatus)),
    result_evidence_complete: evidenceComplete,
    live_scored:
      evidenceComplete &&
      cells.every(
        (cellStatus) =>
          cellStatus.state === 'scored' && isLive(cellStatus) && !isLeaking(cellStatus),
      ),
  };
}

function isLeaking({ findings = [] }: CellStatus): boolean {
  return findings.some(({ severity }) => severity === 'blocks');
}

function blockersOf(cells: CellStatus[], { preflight, arming }: Readiness): string[] {
  const describeCells = (problem: string, test: (cellStatus: CellStatus) => boolean): string[] => {
    const labels = cells.filter(test).map(({ cell }) => labelOf(cell));
    return labels.length > 0 ? [`${problem}: ${someOf(labels)}`] : [];
  };
  return [
    ...preflight.errors,
    ...arming.bugs
      .filter(({ armed }) => !armed)
      .map(({ id, note }) => `${id} is not armed: ${note}`),
    ...(cells.length === 0 ? ['No cell is selected. List a candidate in candidates.yaml.'] : []),
    ...describeCells('The audit blocks', isLeaking),
    ...describeCells('Not prepared', ({ handoff, quality }) => handoff !== 'prepared' && !quality),
    ...['stale', 'interrupted', 'error', 'running'].flatMap((bad) =>
      describeCells(`In state ${bad}`, ({ state }) => state === bad),
    ),
    ...describeCells('No result', ({ entry }) => !entry),
    ...describeCells('Pending, so not a capability result', ({ state }) => state === 'pending'),
    ...describeCells(
      'A control or a rehearsal, so not live',
      (cellStatus) => cellStatus.state === 'scored' && !isLive(cellStatus),
    ),
  ];
}
