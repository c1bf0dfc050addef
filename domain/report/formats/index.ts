import { toJson } from '../../../cache/files.ts';
import type { Report } from '../summary.ts';
import { csvReport } from './csv.ts';
import { slideyDeck } from './deck.ts';
import { htmlReport } from './html/page.ts';
import { markdownReport } from './markdown.ts';

export const FORMATS: Record<string, (report: Report) => string> = {
  'report.md': markdownReport,
  'report.html': htmlReport,
  'report.csv': csvReport,
  'deck.slidey.json': slideyDeck,
  'summary.json': ({ summary }) => toJson(summary),
};
