import { join } from 'node:path';
import { quickHash } from '../../cache/digest.ts';
import { readText, writeIfChanged } from '../../cache/files.ts';
import { defineRule } from '../../pipeline/rule.ts';
import type { Bench } from '../bench/bench.ts';
import { resultPath } from '../bench/cell.ts';
import { remember } from '../bench/remember.ts';
import type { Scope } from './collect.ts';
import { isResultCurrent, writeResult } from './results.ts';
import { type Report, reportOf } from './summary.ts';

const REPORT_FILES = ['report.md', 'report.html', 'deck.slidey.json', 'summary.json'];

/** Where else a file is wanted, by its usual name. */
export type Copies = Record<string, string | undefined>;

export interface Publication extends Scope {
  copies: Copies;
}

const reportFor = remember((publication: Publication) => reportOf(publication));

/** Renders every report, and each cell's result file, from the stored evidence. Ask for it once scoring is over. */
export const summarize = defineRule({
  name: 'summarize',
  version: 2,
  id: (publication: Publication) => publication.matrix.project.id,
  inputs: (publication) => ({ evidence: digestOfReport(reportFor(publication)) }),
  run: (publication) => publish(publication),
  outputs: (publication) => ({
    ...Object.fromEntries(
      destinationsOf(publication).map(({ name, path }, index) => [`${name} ${index}`, path]),
    ),
    ...Object.fromEntries(
      reportFor(publication).cells.map((cell) => [cell.name, resultPath(cell)]),
    ),
  }),
});

/** The summary, and what the page shows beside it. A stored attempt never changes, so its number stands for it. */
function digestOfReport({ summary, evidence, byBug }: Report): string {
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

function destinationsOf({ matrix, copies }: Publication): { name: string; path: string }[] {
  const usual = REPORT_FILES.map((name) => ({ name, path: reportPath(matrix.bench, name) }));
  return [
    ...usual,
    ...Object.entries(copies).flatMap(([name, path]) => (path ? [{ name, path }] : [])),
  ];
}

/** The text that each report file should hold, by its path. */
async function renderFiles(publication: Publication): Promise<[path: string, text: string][]> {
  const { FORMATS } = await import('./formats/index.ts');
  return destinationsOf(publication).map(({ name, path }) => [
    path,
    FORMATS[name]?.(reportFor(publication)) ?? '',
  ]);
}

/** Writes the files, and returns what a terminal says of them. */
export async function publish(publication: Publication): Promise<string> {
  const { summary, cells } = reportFor(publication);
  for (const cell of cells) writeResult(cell);
  for (const [path, text] of await renderFiles(publication)) writeIfChanged(path, text);
  return `${summary.headline}\n${summary.verdict}`;
}

/** The files on disk that are not what the evidence gives. */
export async function differingFiles(publication: Publication): Promise<string[]> {
  const reports = (await renderFiles(publication)).filter(
    ([path, text]) => readText(path) !== text,
  );
  const results = reportFor(publication).evidence.filter(
    (one) => one.quality && !isResultCurrent(one),
  );
  return [...reports.map(([path]) => path), ...results.map(({ cell }) => resultPath(cell))];
}
