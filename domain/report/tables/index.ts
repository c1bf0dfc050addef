import type { Summary } from '../summary.ts';
import { decisionTables } from './decision.ts';
import { figureTables } from './figures.ts';
import { setUpTables } from './set-up.ts';
import type { Table } from './table.ts';

export function tablesOf(summary: Summary): Table[] {
  const tables = [...decisionTables(summary), ...figureTables(summary), ...setUpTables(summary)];
  return tables.filter(({ rows }) => rows.length > 0);
}
