import { InputError } from '../../manifest/input-error.ts';
import { isControl } from '../bench/candidates.ts';
import { type Cell, labelOf } from '../bench/cell.ts';
import type { Matrix } from '../bench/matrix.ts';
import { evidenceOf } from '../evidence/evidence.ts';
import { attemptIn } from '../evidence/standing.ts';
import { inspect } from '../inspect.ts';
import { Run, type RunOptions } from '../run.ts';
import { maskSecrets } from '../secrets.ts';
import { writeResult } from '../summarize/results.ts';
import { claimOf, holding, NO_CHANGE, recordAtOnce } from './record.ts';

/** Records that cells are blocked before any attempt. If one of them cannot be pending, none is marked. */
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
  await run.advance();
  const found = matrix.cells.map((cell) => ({
    cell,
    facts: run.require(inspect(cell.bug), cell.bug),
  }));
  for (const { cell, facts } of found) {
    await holding(cell, async () => {
      refuseIfAttempted(cell);
      const noted = evidenceOf(cell);
      if (noted?.state === 'pending' && noted.detail === reason) return;
      recordAtOnce(
        cell,
        claimOf(cell, facts, { origin: 'note' }),
        { ended: 'pending', reason },
        NO_CHANGE,
      );
    });
    writeResult(cell);
  }
}

function refuseIfAttempted(cell: Cell): void {
  if (isControl(cell.candidate))
    throw new InputError(`${cell.candidate.key} is a control, and is never blocked.`);
  const entries = cell.bug.project.bench.ledger.entries(cell.name);
  if (entries.some((entry) => attemptIn(entry)?.ended !== 'pending')) {
    throw new Error(
      `${labelOf(cell)} has an attempt, so it cannot be pending. Score it, or drive it again.`,
    );
  }
}
