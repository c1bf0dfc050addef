// Which attempt this machine last wrote each result file for. Cells share sixteen logs, since a line
// costs far less than a file, and one log would be slow to search.

import { quickHash } from '../../cache/digest.ts';
import { append, readText } from '../../cache/files.ts';
import { type Cell, resultPath } from '../bench/cell.ts';
import { groupBy } from '../bench/maps.ts';
import type { Evidence } from '../evidence/cell-state.ts';

export function logResults(written: Evidence[]): void {
  const lines = written.map(({ cell, entry }) => ({ ...placeOf(cell), number: entry.number }));
  for (const [log, own] of groupBy(lines, (line) => line.log))
    append(log, own.map(({ id, number }) => `${id} ${number}\n`).join(''));
}

export function lastLoggedAttempt(cell: Cell): number | undefined {
  const { log, id } = placeOf(cell);
  const lines = readText(log)?.split('\n');
  const line = lines?.findLast((one) => one.startsWith(id));
  return line ? Number(line.slice(id.length)) : undefined;
}

function placeOf(cell: Cell): { log: string; id: string } {
  const id = quickHash(resultPath(cell));
  return { log: `${cell.bench.artifacts}/cache/results/${id[0]}.log`, id };
}
