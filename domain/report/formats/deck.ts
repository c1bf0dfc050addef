import { toJson } from '../../../cache/files.ts';
import type { Report, Summary } from '../summary.ts';
import { matrixOf, rankedFigures, type Table, tablesOf, wordFor } from '../tables.ts';

/** Slidey clips a table at this size. */
const MOST = { rows: 8, columns: 6 };

export function slideyDeck(report: Report): string {
  const { summary } = report;
  const scenes = [
    {
      type: 'title',
      eyebrow: 'bakeoff',
      title: summary.project,
      subtitle: summary.headline,
      narration: summary.headline,
    },
    {
      type: 'narrative',
      eyebrow: 'Which agent should we use?',
      lede: summary.verdict,
      body: [summary.power, ...summary.warnings].join(' '),
    },
    ...chartOf(summary),
    ...[...tablesOf(summary), ...bugTables(report)].flatMap(slidesOf),
  ];
  const meta = {
    title: summary.headline,
    resolution: { width: 1920, height: 1080 },
    theme: 'rose-pine-moon',
  };
  return toJson({ meta, scenes });
}

function chartOf(summary: Summary): object[] {
  const points = rankedFigures(summary).flatMap(({ label, rate }) =>
    rate === null ? [] : { x: label, y: Math.round(rate * 100) },
  );
  const chart = {
    type: 'chart',
    variant: 'bar',
    title: 'Solve rate',
    unit: '%',
    axes: { x: 'Candidate', y: 'Solved' },
  };
  return points.length > 0 ? [{ ...chart, series: [{ name: 'Solve rate', points }] }] : [];
}

function bugTables(report: Report): Table[] {
  const rows = matrixOf(report);
  const width = MOST.columns - 2;
  return pagesOf(report.summary.ranking, width).map((keys, page) => ({
    title: 'Bugs',
    columns: ['Bug', ...keys, 'Caveats'],
    rows: rows.map(({ bug, trials }) => {
      const verdicts = trials
        .slice(page * width, (page + 1) * width)
        .map((own) => own.map(wordFor).join(', '));
      return [bug.id, ...verdicts, bug.caveats.join('; ')];
    }),
  }));
}

function slidesOf({ title, note, columns, rows }: Table): object[] {
  const table = { type: 'table', variant: 'data', title, columns, caption: note };
  return pagesOf(rows, MOST.rows).map((page) => ({
    ...table,
    rows: page.map((cells) => ({ cells })),
  }));
}

function pagesOf<Item>(items: Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, page) =>
    items.slice(page * size, (page + 1) * size),
  );
}
