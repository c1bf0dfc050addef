import { MANUAL } from '../../domain/bench/candidates.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import { driveKey } from '../../domain/evidence/drive-key.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { type Offer, type Plan, planOf } from '../../pipeline/plan.ts';
import { drive } from '../../rules/drive.ts';
import { inspect } from '../../rules/inspect.ts';
import type { CellStatus } from './cell.ts';
import type { MatrixStatus } from './matrix.ts';

/**
 * The drives that `run` would offer with no more free work. It is a preview: no gate accepts it
 * unchecked.
 */
export async function plannedDrives({ cells, peek }: MatrixStatus): Promise<Plan<Cell>> {
  const offers: Offer<Cell>[] = [];
  for (const { cell } of cells.filter(awaitsDrive)) {
    const task = drive(cell);
    const resolved = outputOf(peek(inspect(cell.bug)));
    const terms = await task.rule.paid?.terms(cell);
    if (terms && resolved?.found) offers.push({ task, terms, key: driveKey(cell, resolved) });
  }
  return planOf(offers);
}

function awaitsDrive({ cell, findings, needsDrive }: CellStatus): boolean {
  if (cell.candidate.agent === MANUAL) return false;
  const isCleared = findings?.every(({ severity }) => severity !== 'blocks') ?? false;
  return isCleared && needsDrive;
}
