import { join } from 'node:path';
import { outputOf } from '../../pipeline/outcome.ts';
import { labelOf } from '../bench/cell.ts';
import { handoffFiles } from '../prepare/prepare.ts';
import { snapshot, snapshotPath } from '../snapshot.ts';
import { type CellView, describeFindings } from '../view/cell.ts';
import type { Survey } from '../view/survey.ts';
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
  stale: { bug: string; candidate: string; command: string }[];
  missing: { bug: string; candidate: string; command: string }[];
  errors: string[];
}

/** What the audit found in the cells that are prepared. One that never was is listed, and blocks nothing. */
export function handoffsOf(survey: Survey): Handoffs {
  const { matrix, cells } = survey;
  const having = (handoff: CellView['handoff']): CellView[] =>
    cells.filter((view) => view.handoff === handoff);
  const listed = (view: CellView): Handoffs['missing'][number] => ({
    ...placeOf(view),
    command: commandFor(matrix, 'drive', view.cell, '--no-drive'),
  });
  const audits = having('prepared').map((view) => auditOf(view, survey));
  const errors = [
    ...audits.flatMap(({ bug, candidate, errors }) =>
      errors.map((error) => `${bug} × ${candidate}: ${error}`),
    ),
    ...having('stale').map(({ cell }) => `${labelOf(cell)}: its handoff is stale`),
    ...survey.bugs
      .filter(({ state }) => state === 'rejected')
      .map(({ bug }) => `${bug.id} is not armed`),
  ];
  return {
    ok: errors.length === 0,
    project: matrix.project.id,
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

function auditOf(view: CellView, { matrix, peek }: Survey): HandoffAudit {
  const { cell, findings } = view;
  const files = handoffFiles(cell);
  const errors = findings
    ? describeFindings(findings, 'blocks')
    : ['not audited since its inputs changed'];
  return {
    project: matrix.project.id,
    ...placeOf(view),
    ok: errors.length === 0,
    errors,
    warnings: describeFindings(findings ?? [], 'warns', 'waived'),
    metadata: files['handoff file'],
    prompt: files['prompt file'],
    worktree: snapshotPath(matrix.project, outputOf(peek(snapshot(cell.bug))) ?? ''),
  };
}
