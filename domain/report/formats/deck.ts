import { toJson } from '../../../cache/files.ts';
import type { Report, Summary } from '../summary.ts';
import { tablesOf } from '../tables/index.ts';
import { leadingColumns, matrixOf, matrixTitle, wordFor } from '../tables/matrix.ts';
import { rankedFigures } from '../tables/ranked.ts';
import { MOST_COLUMNS, pagesOf, type Table } from '../tables/table.ts';
import { whyTables } from '../tables/why.ts';

/** Slidey clips a table at this length. */
const MOST_ROWS = 8;

export function slideyDeck(report: Report): string {
  const { summary } = report;
  const [answer, ...reasons] = summary.advice;
  const scenes = [
    {
      type: 'title',
      eyebrow: 'bakeoff',
      title: summary.project,
      subtitle: answer,
      narration: summary.headline,
    },
    {
      type: 'narrative',
      eyebrow: 'Which agent should we use?',
      lede: answer,
      body: [...reasons, ...summary.warnings].join(' '),
    },
    ...chartOf(summary),
    ...[...tablesOf(summary, whyTables(summary)), ...bugTables(report)].flatMap(slidesOf),
  ];
  const meta = {
    title: summary.headline,
    resolution: { width: 1920, height: 1080 },
    theme: 'rose-pine-moon',
  };
  return toJson({ meta, scenes });
}

function chartOf(summary: Summary): object[] {
  const ladders = Object.entries(summary.ladders ?? {}).map(([name, { rate }]) => ({
    label: `${name} (ladder)`,
    rate,
  }));
  const points = [...rankedFigures(summary), ...ladders].flatMap(({ label, rate }) =>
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
  const leading = leadingColumns(report.summary);
  const width = MOST_COLUMNS - leading.length - 1;
  return pagesOf(report.summary.ranking, width).map((keys, page) => ({
    title: matrixTitle(report.summary),
    columns: [...leading, ...keys, 'Caveats'],
    rows: rows.map(({ bug, name, kindCells, trials }) => {
      const verdicts = trials
        .slice(page * width, (page + 1) * width)
        .map((own) => own.map(wordFor).join(', '));
      return [name, ...kindCells, ...verdicts, bug.caveats.join('; ')];
    }),
  }));
}

function slidesOf({ title, note, columns, rows }: Table): object[] {
  const table = { type: 'table', variant: 'data', title, columns, caption: note };
  return pagesOf(rows, MOST_ROWS).map((page) => ({
    ...table,
    rows: page.map((cells) => ({ cells })),
  }));
}
