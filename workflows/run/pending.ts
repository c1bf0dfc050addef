import {
  claimOf,
  NO_CHANGE,
  recordWithoutLaunch,
  withCellLock,
} from '../../domain/attempt/record.ts';
import { isControl } from '../../domain/bench/candidates.ts';
import { type Cell, labelOf } from '../../domain/bench/cell.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import { readAttempt } from '../../domain/evidence/attempts.ts';
import { readEvidence } from '../../domain/evidence/cell-state.ts';
import { maskSecrets } from '../../domain/evidence/secrets.ts';
import { InputError } from '../../manifest/input-error.ts';
import { inspect } from '../../rules/inspect.ts';
import { Run, type RunOptions } from './run.ts';

/**
 * Records that cells are blocked before any attempt. If one of them cannot be pending, none is
 * marked.
 */
export async function notePending(
  matrix: Matrix,
  written: string,
  options: RunOptions,
): Promise<void> {
  const reason = maskSecrets(written.trim());
  if (!reason) throw new InputError('--reason is empty. Say what blocks the cell.');
  if (matrix.cells.length === 0)
    throw new InputError('No cell is selected. List a candidate in candidates.yaml.');
  for (const cell of matrix.cells) refuseIfAttempted(cell);

  const run = new Run(matrix, 'clone', options);
  await run.doFreeWork();
  const inspected = matrix.cells.map((cell) => ({
    cell,
    resolved: run.require(inspect(cell.bug), cell.bug),
  }));
  for (const { cell, resolved } of inspected) {
    await withCellLock(cell, async () => {
      refuseIfAttempted(cell);
      const noted = readEvidence(cell);
      if (noted?.state === 'pending' && noted.detail === reason) return;
      recordWithoutLaunch(
        cell,
        claimOf(cell, resolved, { origin: 'note' }),
        { ended: 'pending', reason },
        NO_CHANGE,
      );
    });
  }
  await run.writeResults(matrix.cells);
  run.throwFirstError();
}

function refuseIfAttempted(cell: Cell): void {
  if (isControl(cell.candidate))
    throw new InputError(`${cell.candidate.key} is a control, and is never blocked.`);
  const entries = cell.slot.entries;
  if (entries.some((entry) => readAttempt(entry)?.ended !== 'pending')) {
    throw new Error(
      `${labelOf(cell)} has an attempt, so it cannot be pending. Score it, or drive it again.`,
    );
  }
}
