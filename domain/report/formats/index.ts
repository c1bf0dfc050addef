import { toJson } from '../../../cache/files.ts';
import type { Report } from '../summary.ts';
import { csvReport } from './csv.ts';
import { slideyDeck } from './deck.ts';
import { htmlReport } from './html/page.ts';
import { markdownReport } from './markdown.ts';

export const FORMATS: Record<string, (report: Report) => Buffer> = {
  'report.md': (report) => Buffer.from(markdownReport(report)),
  'report.html': htmlReport,
  'report.csv': (report) => Buffer.from(csvReport(report)),
  'deck.slidey.json': (report) => Buffer.from(slideyDeck(report)),
  'summary.json': ({ summary }) => Buffer.from(toJson(summary)),
};
