import type { Cell } from '../../domain/bench/cell.ts';
import { type Evidence, readEvidence } from '../../domain/evidence/cell-state.ts';
import type { Attempt } from '../../domain/evidence/documents.ts';

export type FinishedAttempt = Evidence & { attempt: Attempt };

/** The current attempts that ran to an end. */
export function finishedAttempts(cells: Cell[]): FinishedAttempt[] {
  return cells.map(readEvidence).filter(isFinished);
}

function isFinished(evidence: Evidence | undefined): evidence is FinishedAttempt {
  return evidence?.attempt !== undefined && !evidence.needsDrive && evidence.state !== 'running';
}
