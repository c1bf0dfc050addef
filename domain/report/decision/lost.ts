// A lost cell is no failure of its agent, so it is in no rate. But it may hide one: an agent may
// run out of memory on just the bugs that it cannot solve.

import { isControl } from '../../bench/candidates.ts';
import { groupBy } from '../../bench/maps.ts';
import { counted } from '../../bench/words.ts';
import type { Evidence } from '../../evidence/cell-state.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { currentSpendOf, type Spend } from '../spend.ts';

interface LostCells extends Spend {
  cells: number;
}

export interface Lost extends LostCells {
  by_candidate: Record<string, LostCells>;
}

export function isLost({ state, cell }: Evidence): boolean {
  return (state === 'interrupted' || state === 'error') && !isControl(cell.candidate);
}

export function readLost(evidence: Evidence[]): Lost {
  const lost = evidence.filter(isLost);
  const byCandidate = [...groupBy(lost, ({ cell }) => cell.candidate.key)]
    .sort(([left], [right]) => (left < right ? -1 : 1))
    .map(([key, own]) => [key, tally(own)]);
  return { ...tally(lost), by_candidate: Object.fromEntries(byCandidate) };
}

function tally(lost: Evidence[]): LostCells {
  return { cells: lost.length, ...currentSpendOf(lost.map(({ cell }) => cell)) };
}

/** Undefined if no cell is lost. */
export function lostSentence(lost: Lost): string | undefined {
  if (lost.cells === 0) return undefined;
  const were = counted(lost.cells, 'cell was', 'cells were');
  const whose = Object.entries(lost.by_candidate).map(([key, { cells }]) => `${cells} of ${key}`);
  return `${were} lost to an interruption or an error, at ${costText(lost)}: ${whose.join(', ')}.`;
}

function costText({ cost_usd: total, known_cost_usd: known }: Spend): string {
  if (total !== null) return `a cost of ${formatUsd(total)}`;
  return known > 0 ? `a cost of at least ${formatUsd(known)}` : 'an unknown cost';
}
