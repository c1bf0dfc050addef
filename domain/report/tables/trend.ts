import { someOf } from '../../bench/words.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { changesText, rateText, trendSentences } from '../trend/sentences.ts';
import type { RoundRow, Trend } from '../trend/trend.ts';
import type { Table } from './table.ts';

export function trendTables({ candidates }: Trend): Table[] {
  const rowsOf = (cellsOf: (row: RoundRow) => string[] | false): string[][] =>
    candidates.flatMap(({ candidate, rounds }) =>
      rounds.flatMap((row) => {
        const cells = cellsOf(row);
        return cells ? [[candidate, row.round, ...cells]] : [];
      }),
    );
  return [
    {
      title: 'Rounds',
      note: candidates.flatMap(trendSentences).join(' '),
      columns: ['Candidate', 'Round', 'Solved', 'Cost of a task', 'Median time', 'Median tokens'],
      rows: rowsOf(figureCells),
    },
    {
      title: 'What each round ran',
      columns: [
        'Candidate',
        'Round',
        'Began',
        'CLI version',
        'Model that answered',
        'What changed',
      ],
      rows: rowsOf(setUpCells),
    },
    {
      title: 'Tasks lost and won',
      columns: ['Candidate', 'Round', 'Lost', 'Won'],
      rows: rowsOf(({ lost, won }) => lost.length + won.length > 0 && [someOf(lost), someOf(won)]),
    },
  ].filter(({ rows }) => rows.length > 0);
}

function figureCells(row: RoundRow): string[] {
  const { median_seconds: seconds, median_tokens: tokens } = row;
  return [
    rateText(row),
    formatUsd(row.cost_usd) + (row.cost_rise ? ', risen' : ''),
    seconds === null ? 'unknown' : `${Math.round(seconds)}s`,
    tokens === null ? 'unknown' : String(Math.round(tokens)),
  ];
}

function setUpCells(row: RoundRow): string[] {
  return [
    row.started_at?.slice(0, 10) ?? 'unknown',
    row.cli_versions.join(', ') || 'unknown',
    row.served_models.join(', ') || 'unknown',
    changesText(row),
  ];
}
