// Which attempt this machine last wrote each result file for. A bug's cells share one log, since a
// line costs far less than a file.

import { join } from 'node:path';
import { quickHash } from '../../cache/digest.ts';
import { append, readText } from '../../cache/files.ts';
import { type Cell, resultPath } from '../bench/cell.ts';
import { groupBy } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import type { Evidence } from '../evidence/cell-state.ts';

export function logResults(written: Evidence[]): void {
  for (const [bug, own] of groupBy(written, ({ cell }) => cell.bug)) {
    const lines = own.map(({ cell, entry }) => `${idOf(cell)} ${entry.number}\n`);
    append(logPath(bug), lines.join(''));
  }
}

export function lastLoggedAttempt(cell: Cell): number | undefined {
  const prefix = `${idOf(cell)} `;
  const lines = readText(logPath(cell.bug))?.split('\n');
  const line = lines?.findLast((one) => one.startsWith(prefix));
  return line ? Number(line.slice(prefix.length)) : undefined;
}

function logPath({ bench, name }: Bug): string {
  return join(bench.artifacts, 'cache/results', quickHash(name));
}

function idOf(cell: Cell): string {
  return quickHash(resultPath(cell));
}
