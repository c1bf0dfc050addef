import { join } from 'node:path';
import { quickHash } from '../../cache/digest.ts';
import { writeIfChanged } from '../../cache/files.ts';
import { defineRule } from '../../pipeline/rule.ts';
import type { Bench } from '../bench/bench.ts';
import { resultPath } from '../bench/cell.ts';
import { remember } from '../bench/remember.ts';
import type { Scope } from './collect.ts';
import { writeResult } from './results.ts';
import { reportOf } from './summary.ts';

const REPORT_FILES = ['report.md', 'deck.slidey.json', 'summary.json'];

/** Where else a file is wanted, by its usual name. */
export type Copies = Record<string, string | undefined>;

export interface Publication extends Scope {
  copies: Copies;
}

const reportFor = remember((publication: Publication) => reportOf(publication));

/** Renders every report, and each cell's result file, from the stored evidence. Ask for it once scoring is over. */
export const summarize = defineRule({
  name: 'summarize',
  version: 1,
  id: (publication: Publication) => publication.matrix.project.id,
  inputs: (publication) => ({ evidence: quickHash(JSON.stringify(reportFor(publication).summary)) }),
  run: (publication) => publish(publication),
  outputs: (publication) => ({
    ...Object.fromEntries(destinationsOf(publication).map(({ name, path }, index) => [`${name} ${index}`, path])),
    ...Object.fromEntries(reportFor(publication).cells.map((cell) => [cell.name, resultPath(cell)])),
  }),
});

export function reportPath(bench: Bench, name: string): string {
  return join(bench.output, 'report', name);
}

function destinationsOf({ matrix, copies }: Publication): { name: string; path: string }[] {
  const usual = REPORT_FILES.map((name) => ({ name, path: reportPath(matrix.bench, name) }));
  return [...usual, ...Object.entries(copies).flatMap(([name, path]) => (path ? [{ name, path }] : []))];
}

/** The text that each report file should hold, by its path. */
export async function renderFiles(publication: Publication): Promise<Map<string, string>> {
  const { renderReports } = await import('./formats.ts');
  const texts = await renderReports(reportFor(publication));
  return new Map(destinationsOf(publication).map(({ name, path }) => [path, texts[name] ?? '']));
}

async function publish(publication: Publication): Promise<string> {
  const { summary, cells } = reportFor(publication);
  for (const cell of cells) writeResult(cell);
  for (const [path, text] of await renderFiles(publication)) writeIfChanged(path, text);
  return summary.headline;
}
