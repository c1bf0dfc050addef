import { percent } from '../numbers.ts';
import type { Ranked } from './ranked.ts';
import type { Table } from './table.ts';

export function patchTable(rated: Ranked[]): Table {
  const flagged = rated.flatMap((one) => flagsSentence(one) ?? []);
  return {
    title: 'Would you merge it?',
    note: ['A working test fails at the baseline and passes with the real fix.', ...flagged].join(
      ' ',
    ),
    columns: [
      'Candidate',
      'Solved',
      'Solved with no flag',
      'Accepted, of those reviewed',
      'Solved with a working test',
      'Median lines (real fix)',
    ],
    rows: rated.map(patchRow),
  };
}

function patchRow(one: Ranked): string[] {
  const { accepted_share: share, median_lines: lines } = one;
  return [
    one.label,
    percent(one.rate ?? 0),
    one.clean_rate === null ? 'not checked' : percent(one.clean_rate),
    share === null ? 'none reviewed' : `${percent(share)} of ${one.reviewed}`,
    `${one.with_regression_test} of ${one.solved}`,
    lines === null ? '' : `${lines} (${one.median_real_fix_lines})`,
  ];
}

function flagsSentence({ key, flagged }: Ranked): string | undefined {
  const counts = Object.entries(flagged).filter(([, count]) => count > 0);
  if (counts.length === 0) return undefined;
  return `Flags on ${key}: ${counts.map(([kind, count]) => `${count} ${kind}`).join(', ')}.`;
}
