import { join } from 'node:path';
import { handoffFiles } from '../../domain/attempt/handoff.ts';
import { describeFindings } from '../../domain/audit/finding.ts';
import { labelOf } from '../../domain/bench/cell.ts';
import { idOf } from '../../domain/bench/projects.ts';
import { snapshotPath } from '../../domain/environment/snapshot.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { snapshot } from '../../rules/snapshot.ts';
import type { CellStatus } from '../status/cell.ts';
import type { MatrixStatus } from '../status/matrix.ts';
import { commandFor } from './commands.ts';
import { placeOf } from './readiness.ts';

interface HandoffAudit {
  project: string;
  bug: string;
  candidate: string;
  trial: number;
  ok: boolean;
  errors: string[];
  warnings: string[];
  metadata: string;
  prompt: string;
  worktree: string;
}

export interface Handoffs {
  ok: boolean;
  project: string;
  selected_cells: number;
  prepared_cells: number;
  stale_prepared_cells: number;
  missing_prepared_cells: number;
  prepared_dir: string;
  audits: HandoffAudit[];
  stale: { project: string; bug: string; candidate: string; command: string }[];
  missing: { project: string; bug: string; candidate: string; command: string }[];
  errors: string[];
}

/**
 * What the audit found in the cells that are prepared. One that never was is listed, and blocks
 * nothing.
 */
export function handoffsOf(status: MatrixStatus): Handoffs {
  const { matrix, cells } = status;
  const having = (handoff: CellStatus['handoff']): CellStatus[] =>
    cells.filter((cellStatus) => cellStatus.handoff === handoff);
  const listed = (cellStatus: CellStatus): Handoffs['missing'][number] => ({
    ...placeOf(cellStatus),
    command: commandFor(matrix, 'drive', cellStatus.cell, '--no-drive'),
  });
  const audits = having('prepared').map((cellStatus) => auditOf(cellStatus, status));
  const errors = [
    ...having('prepared').flatMap(({ cell }, index) =>
      (audits[index]?.errors ?? []).map((error) => `${labelOf(cell)}: ${error}`),
    ),
    ...having('stale').map(({ cell }) => `${labelOf(cell)}: its handoff is stale`),
    ...status.bugs
      .filter(({ state }) => state === 'rejected')
      .map(({ bug }) => `${bug.label} is not armed`),
  ];
  return {
    ok: errors.length === 0,
    project: idOf(matrix.projects),
    selected_cells: cells.length,
    prepared_cells: audits.length,
    stale_prepared_cells: having('stale').length,
    missing_prepared_cells: having('unprepared').length,
    prepared_dir: join(matrix.bench.output, 'prepared'),
    audits,
    stale: having('stale').map(listed),
    missing: having('unprepared').map(listed),
    errors,
  };
}

function auditOf(cellStatus: CellStatus, { matrix, peek }: MatrixStatus): HandoffAudit {
  const { cell, findings } = cellStatus;
  const files = handoffFiles(cell);
  const errors = findings
    ? describeFindings(findings, 'blocks')
    : ['not audited since its inputs changed'];
  return {
    ...placeOf(cellStatus),
    ok: errors.length === 0,
    errors,
    warnings: describeFindings(findings ?? [], 'warns', 'waived'),
    metadata: files['handoff file'],
    prompt: files['prompt file'],
    worktree: snapshotPath(matrix.bench.cache, outputOf(peek(snapshot(cell.bug))) ?? ''),
  };
}
