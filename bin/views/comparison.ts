import type { Matrix } from '../../domain/bench/matrix.ts';
import { counted, someOf } from '../../domain/bench/words.ts';
import { formatUsd } from '../../domain/evidence/cost.ts';
import type { Comparison } from '../../domain/report/comparison.ts';
import type { Gap } from '../../domain/report/decision/difference.ts';
import { type Lost, lostSentence } from '../../domain/report/decision/lost.ts';
import { percent, pValueText, signedPoints, signedUsd } from '../../domain/report/numbers.ts';
import { LOST_CELLS_MAY_EXPLAIN } from '../../domain/report/pairs.ts';
import { shortName } from '../../domain/report/scope.ts';
import { SIGNIFICANCE } from '../../domain/report/statistics.ts';
import { useSentence } from '../../domain/report/use.ts';
import { type Words, wordsOf } from '../../domain/report/wording.ts';
import { indent, paragraphs, table } from './text.ts';

const MOST_BUGS_NAMED = 30;

export function comparisonText(
  comparison: Comparison,
  lost: Lost,
  { projects, bugs }: Matrix,
): string {
  const words = wordsOf(bugs);
  const { a, b, rate, cost_usd: cost, only_a, only_b } = comparison;
  const figures = table([
    ['', a, b, 'Difference', '95% interval'],
    ['Solved', ...gapCells(rate, percent, (value) => `${signedPoints(value)} points`)],
    [`Cost for each ${words.task}`, ...(cost ? gapCells(cost, formatUsd, signedUsd) : ['unknown'])],
  ]);
  const named = (names: string[]): string =>
    someOf(
      names.map((name) => shortName(name, projects)),
      MOST_BUGS_NAMED,
    ) || 'none';
  return paragraphs([
    conclusion(comparison, words),
    lost.cells > 0 && `${lostSentence(lost)} The figures below leave them out.`,
    settingsText(comparison),
    comparison.tool_use?.map((row) => useSentence(row.candidate, row)).join('\n'),
    figures,
    [
      `Solved only, or more often, by ${a}: ${named(only_a)}`,
      `Solved only, or more often, by ${b}: ${named(only_b)}`,
    ].join('\n'),
  ]);
}

function conclusion({ a, b, bugs, wins, losses, p, winner }: Comparison, words: Words): string {
  const record = `${a} won ${wins} and lost ${losses} of ${counted(bugs, `shared ${words.task}`)}`;
  if (p === null) return `${record}. A run stopped early by its results, so no p-value is given.`;
  const evidence = `${record}; the sign test's p is ${pValueText(p)}`;
  const caveat = p < SIGNIFICANCE ? `, but ${LOST_CELLS_MAY_EXPLAIN}` : '';
  return winner
    ? `${winner} ${words.solves} more than ${winner === a ? b : a}: ${evidence}.`
    : `We cannot tell yet whether ${a} or ${b} ${words.solves} more: ${evidence}${caveat}.`;
}

function settingsText({ a, b, differs }: Comparison): string {
  if (differs.length === 0) return 'The two are set up alike, so any difference is chance.';
  const rows = differs.map((setting) => [setting.name, setting.a, setting.b]);
  return `What differs:\n${indent(table([['', a, b], ...rows]), '  ')}`;
}

function gapCells(
  { a, b, difference, interval }: Gap,
  plain: (value: number) => string,
  signed: (value: number) => string,
): string[] {
  return [plain(a), plain(b), signed(difference), interval?.map(signed).join(' to ') ?? 'none'];
}
