// Which attempt this machine last wrote each result file for. A bug's cells share one log, since a
// line costs far less than a file.

import { join } from 'node:path';
import { quickHash } from '../../cache/digest.ts';
import { appendLine, readText } from '../../cache/files.ts';
import { type Cell, resultPath } from '../bench/cell.ts';

export function logResult(cell: Cell, attemptNumber: number): void {
  appendLine(logPath(cell), `${idOf(cell)} ${attemptNumber}`);
}

export function lastLoggedAttempt(cell: Cell): number | undefined {
  const prefix = `${idOf(cell)} `;
  const lines = readText(logPath(cell))?.split('\n');
  const line = lines?.findLast((one) => one.startsWith(prefix));
  return line ? Number(line.slice(prefix.length)) : undefined;
}

function logPath({ bench, bug }: Cell): string {
  return join(bench.artifacts, 'cache/results', quickHash(bug.name));
}

function idOf(cell: Cell): string {
  return quickHash(resultPath(cell));
}
