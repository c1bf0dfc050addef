import type { Node } from '@vscode/tree-sitter-wasm';
import { chooseVaried, wordsIn } from '../text/varied.ts';
import { childrenOf } from './checks.ts';
import { nodesOf } from './syntax.ts';
import { holds, type TestFile } from './test-file.ts';

const MOST_ROWS = 8;
const MOST_ROW_TEXT = 1100;

/** The rows of the table of cases that the test at `check` goes through, or none. */
export function findRows(file: TestFile, shown: Node[], test: Node, check: Node): Node[] {
  const { nodes, frameOf, takesRows, rowTitlesIn } = file.syntax.tests;
  const loop = shown.flatMap((node) => nodesOf(node, nodes.loops)).find((one) => holds(one, check));
  const frame = frameOf?.(test);
  const owner = loop ?? (takesRows?.test(frame?.text ?? '') ? frame : undefined);
  const body = (loop ?? test).childForFieldName('body');
  if (!owner || !body) return [];
  const titles = rowTitlesIn?.(owner) ?? [];
  const isInHead = (node: Node): boolean =>
    node.endIndex <= body.startIndex && !titles.some((one) => holds(one, node));
  const names = nodesOf(owner, file.syntax.nodes.names)
    .filter(isInHead)
    .map(({ text }) => text);
  // Rows that are matched with a result by their position are one value, and no table.
  if (loop && body.text.includes(`[${names[0]}]`)) return [];
  const declarations = shown.filter(
    (node) => !holds(node, owner) && names.includes(file.namesIn(node)[0] ?? ''),
  );
  const lists = [
    ...nodesOf(owner, nodes.lists).filter(isInHead),
    ...declarations.flatMap((node) => nodesOf(node, nodes.lists)),
  ];
  const [table] = lists.sort((left, right) => right.text.length - left.text.length);
  return childrenOf(table);
}

/** The row that a failure's id or message speaks of, if one fits better than all others. */
export function findNamedRow(file: TestFile, rows: Node[], said: string): Node | undefined {
  const text = `${said.replaceAll('_', ' ')} ${said}`;
  const fits = rows.map(
    (row) =>
      file
        .stringsIn(row)
        .filter((one) => text.includes(one))
        .join('').length,
  );
  const best = Math.max(...fits);
  const fitting = rows.filter((_, index) => fits[index] === best);
  return fitting.length === 1 ? fitting[0] : undefined;
}

/** A few rows that differ most, among those that failed, or else among those that are new. */
export function chooseRows(file: TestFile, rows: Node[], ids: string[]): Node[] {
  const cases = ids.flatMap(
    (id) =>
      id
        .split('::')
        .at(-1)
        ?.match(/[/[].+/) ?? [],
  );
  const named = cases.map((one) => findNamedRow(file, rows, one));
  const failed = rows.filter((row) => named.includes(row));
  const fresh = (some: Node[]): Node[] => some.filter((row) => file.isNew(row));
  const pool = [fresh(failed), failed, fresh(rows)].find((some) => some.length > 0) ?? rows;
  return chooseVaried(pool, {
    wordsOf: ({ text }) => wordsIn(text),
    sizeOf: ({ text }) => text.replace(/\s+/g, ' ').length,
    most: MOST_ROWS,
    room: MOST_ROW_TEXT,
  });
}
