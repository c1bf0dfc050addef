import { toJson } from '../../cache/files.ts';
import { markdownDocument, markdownTable } from './markup.ts';
import type { Report } from './summary.ts';

const COLUMNS = ['Candidate', 'Solved', 'Partial', 'Failed', 'Pending'];

export async function renderReports({ summary }: Report): Promise<Record<string, string>> {
  const rows = Object.entries(summary.rollup.by_candidate).map(([key, { solved, partial, failed, pending }]) =>
    [key, solved, partial, failed, pending].map(String),
  );
  const tables = Array.from({ length: Math.ceil(rows.length / 8) }, (_, page) => ({
    ...{ type: 'table', variant: 'data', title: 'Results', columns: COLUMNS },
    rows: rows.slice(page * 8, page * 8 + 8).map((cells) => ({ cells })),
  }));
  const meta = { title: summary.headline, resolution: { width: 1920, height: 1080 }, theme: 'rose-pine-moon' };
  return {
    'report.md': markdownDocument([`# ${summary.headline}`, markdownTable(COLUMNS, rows)]),
    'deck.slidey.json': toJson({ meta, scenes: [{ type: 'title', title: summary.headline }, ...tables] }),
    'summary.json': toJson(summary),
  };
}
