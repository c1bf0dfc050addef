import { join } from 'node:path';
import { quickHash } from '../../cache/digest.ts';
import { readText, writeIfChanged } from '../../cache/files.ts';
import type { Bench } from '../bench/bench.ts';
import { resultPath } from '../bench/cell.ts';
import { memoize } from '../bench/maps.ts';
import { isResultCurrent, writeResult } from './results.ts';
import type { Scope } from './scope.ts';
import { type Report, readReport } from './summary.ts';

const REPORT_FILES = ['report.md', 'report.html', 'deck.slidey.json', 'summary.json'];

/** Where else a file is wanted, by its usual name. */
export type Copies = Record<string, string | undefined>;

export interface ReportRequest extends Scope {
  copies: Copies;
}

export const reportFor = memoize((request: ReportRequest) => readReport(request));

/**
 * The summary, and what the page shows beside it. A stored attempt never changes, so its number
 * stands for it.
 */
export function digestOfReport({ summary, evidence, byBug }: Report): string {
  const attempts = evidence.map(({ entry, attempt, verdict }) => [
    entry.number,
    attempt?.started_at,
    verdict?.proof,
  ]);
  // Cell by cell, since the whole would be one string of tens of megabytes.
  const cells = summary.cells.map((cell) => quickHash(JSON.stringify(cell)));
  return quickHash(
    JSON.stringify([
      { ...summary, cells },
      attempts,
      [...byBug.keys()].map(({ ticket }) => ticket),
    ]),
  );
}

export function reportPath(bench: Bench, name: string): string {
  return join(bench.output, 'report', name);
}

function destinationsOf({ matrix, copies }: ReportRequest): { name: string; path: string }[] {
  const usual = REPORT_FILES.map((name) => ({ name, path: reportPath(matrix.bench, name) }));
  return [
    ...usual,
    ...Object.entries(copies).flatMap(([name, path]) => (path ? [{ name, path }] : [])),
  ];
}

/** The text that each report file should hold, by its path. */
async function renderFiles(request: ReportRequest): Promise<[path: string, text: string][]> {
  const { FORMATS } = await import('./formats/index.ts');
  return destinationsOf(request).map(({ name, path }) => [
    path,
    FORMATS[name]?.(reportFor(request)) ?? '',
  ]);
}

/** Writes the files, and returns what a terminal says of them. */
export async function writeReports(request: ReportRequest): Promise<string> {
  const { summary, cells } = reportFor(request);
  for (const cell of cells) writeResult(cell);
  for (const [path, text] of await renderFiles(request)) writeIfChanged(path, text);
  return [summary.headline, summary.verdict, ...summary.warnings].join('\n');
}

/** The files on disk that are not what the evidence gives. */
export async function differingFiles(request: ReportRequest): Promise<string[]> {
  const reports = (await renderFiles(request)).filter(([path, text]) => readText(path) !== text);
  const results = reportFor(request).evidence.filter((one) => one.quality && !isResultCurrent(one));
  return [...reports.map(([path]) => path), ...results.map(({ cell }) => resultPath(cell))];
}

/** Every file that `writeReports` writes, by a name of its own. */
export function reportOutputs(request: ReportRequest): Record<string, string> {
  const reports = destinationsOf(request).map(({ name, path }, index) => [
    `${name} ${index}`,
    path,
  ]);
  const results = reportFor(request).cells.map((cell) => [cell.name, resultPath(cell)]);
  return Object.fromEntries([...reports, ...results]);
}
