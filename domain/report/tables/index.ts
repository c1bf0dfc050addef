import type { Summary } from '../summary.ts';
import { wordsOfKinds } from '../wording.ts';
import { decisionTables } from './decision.ts';
import { figureTables } from './figures.ts';
import { ladderTable } from './ladders.ts';
import { setUpTables } from './set-up.ts';
import type { Table } from './table.ts';
import { trendTables } from './trend.ts';

/** `causes` come after the figures. The page draws them in its own way, and passes none. */
export function tablesOf(summary: Summary, causes: Table[] = []): Table[] {
  const words = wordsOfKinds(summary.kinds);
  const tables = [
    ...decisionTables(summary, words),
    ladderTable(summary, words),
    ...figureTables(summary, words),
    ...(summary.trend ? trendTables(summary.trend) : []),
    ...causes,
    ...setUpTables(summary, words),
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}
