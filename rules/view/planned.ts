import { outputOf } from '../../pipeline/outcome.ts';
import { type Offer, type Plan, planOf } from '../../pipeline/plan.ts';
import { MANUAL } from '../bench/candidates.ts';
import { drive } from '../drive/drive.ts';
import { driveKey } from '../drive/key.ts';
import { inspect } from '../inspect.ts';
import type { CellView } from './cell.ts';
import type { Survey } from './survey.ts';

/** The drives that `run` would offer with no more free work. It is only a view: no gate accepts it unchecked. */
export async function plannedDrives({ cells, peek }: Survey): Promise<Plan> {
  const offers: Offer[] = [];
  for (const { cell } of cells.filter(awaitsDrive)) {
    const task = drive(cell);
    const facts = outputOf(peek(inspect(cell.bug)));
    const terms = await task.rule.paid?.terms(cell);
    if (terms && facts?.found) offers.push({ task, terms, key: driveKey(cell, facts) });
  }
  return planOf(offers);
}

function awaitsDrive({ cell, findings, evidence }: CellView): boolean {
  if (cell.candidate.agent === MANUAL) return false;
  const isCleared = findings?.every(({ severity }) => severity !== 'blocks') ?? false;
  return isCleared && (evidence?.needsDrive ?? true);
}
