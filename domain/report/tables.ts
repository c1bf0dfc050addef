import type { Evidence } from '../evidence/cell-state.ts';
import { formatUsd } from '../evidence/cost.ts';
import { SIZES } from '../judge/size.ts';
import type { Pair } from './compare.ts';
import type { Figures } from './figures.ts';
import type { Rate } from './rates.ts';
import type { Report, Summary } from './summary.ts';

/**
 * Every format shows the same tables. None has more than six columns, which is all that a slide
 * holds.
 */
export interface Table {
  title: string;
  note?: string;
  columns: string[];
  rows: string[][];
}

const MOST_PAIRS = 45;

const TRIALS_NOTE =
  'pass@k is the chance that one of k tries solves a bug, and pass^k that all of them do.';
const PARTS_NOTE =
  'A small fix changes under 10 lines of code, and a large one 40 lines or three files. A model may have seen a fix from before its cutoff.';
const PAIRS_NOTE = 'An exact sign test on shared bugs, corrected for the number of pairs.';

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
}

export type Ranked = Figures & { key: string; label: string };

export function rankedFigures({ ranking, rollup }: Summary): Ranked[] {
  return ranking.flatMap((key) => {
    const figures = rollup.by_candidate[key];
    return figures
      ? { ...figures, key, label: figures.kind === 'live' ? key : `${key} (${figures.kind})` }
      : [];
  });
}

export function tablesOf(summary: Summary): Table[] {
  const all = rankedFigures(summary);
  const agents = all.filter(({ kind }) => kind !== 'control');
  const tables: Table[] = [
    {
      title: 'Solve rates',
      note: "The bug is the unit: its trials are averaged first. Intervals are Wilson's, at 95%.",
      columns: [
        'Candidate',
        'Solve rate',
        'Interval',
        'Solved / partial / failed',
        'Not in the rate',
        'Caveats',
      ],
      rows: all.map(rateRow),
    },
    {
      title: 'By size and date',
      note: PARTS_NOTE,
      columns: ['Candidate', 'Small fixes', 'Medium', 'Large', 'Fixed after its cutoff'],
      rows: agents.filter(({ rate }) => rate !== null).map(partsRow),
    },
    {
      title: 'Cost',
      note: 'Replaced and interrupted attempts count as spend.',
      columns: ['Candidate', 'Total', 'For each solve', 'Median time', 'Median tokens'],
      rows: agents.map(costRow),
    },
    {
      title: 'Trials',
      note: TRIALS_NOTE,
      columns: ['Candidate', 'k', 'pass@k', 'pass^k'],
      rows: agents.flatMap(trialRows),
    },
    {
      title: 'Head to head',
      note: `${PAIRS_NOTE} ${summary.power}`,
      columns: ['Pair', 'Wins', 'Losses', 'Ties', 'p', 'Reading'],
      rows: summary.pairs.slice(0, MOST_PAIRS).map(pairRow),
    },
  ];
  return tables.filter(({ rows }) => rows.length > 0);
}

function rateRow(one: Ranked): string[] {
  return [
    one.key,
    one.rate === null ? 'none' : percent(one.rate),
    one.interval?.map(percent).join(' to ') ?? '',
    `${one.solved} / ${one.partial} / ${one.failed}`,
    outsideOf(one),
    one.caveats.join('; '),
  ];
}

function partsRow({ label, by_size, after_cutoff: later }: Ranked): string[] {
  const afterCutoff = later ? `${rateText(later)} (after ${later.cutoff})` : 'no cutoff given';
  return [label, ...SIZES.map((size) => rateText(by_size[size])), afterCutoff];
}

function rateText({ rate, bugs }: Rate): string {
  return rate === null ? 'no bug' : `${percent(rate)} of ${bugs}`;
}

/** From k = 2, since for one try both figures are the solve rate. */
function trialRows({ label, pass_at_k, pass_all_k }: Ranked): string[][] {
  const several = Object.entries(pass_at_k).slice(1);
  return several.map(([k, any]) => [label, k, percent(any), percent(pass_all_k[k] ?? 0)]);
}

function pairRow({ a, b, wins, losses, ties, p_corrected, sentence }: Pair): string[] {
  const p = p_corrected < 0.001 ? 'under 0.001' : p_corrected.toFixed(3);
  return [`${a} against ${b}`, wins, losses, ties, p, sentence].map(String);
}

function outsideOf({ pending, interrupted, stale, error }: Figures): string {
  const counts = Object.entries({ pending, interrupted, stale, error }).filter(
    ([, count]) => count > 0,
  );
  return counts.map(([state, count]) => `${count} ${state}`).join(', ');
}

function costRow(one: Ranked): string[] {
  const atLeast =
    one.cost_usd === null && one.known_cost_usd > 0
      ? `, at least ${formatUsd(one.known_cost_usd)}`
      : '';
  return [
    one.label,
    formatUsd(one.cost_usd) + atLeast,
    one.solved > 0 ? formatUsd(one.cost_per_solve_usd) : 'no solve',
    one.median_seconds === null ? 'unknown' : `${Math.round(one.median_seconds)} s`,
    one.median_tokens === null ? 'unknown' : Math.round(one.median_tokens).toLocaleString('en-US'),
  ];
}

export function wordFor({ quality, state }: Evidence): string {
  return quality ?? state;
}

/** Each bug's row of the matrix: for each candidate in the ranking, its trials. */
export function matrixOf({
  summary,
  byBug,
}: Report): { bug: Summary['bugs'][number]; trials: Evidence[][] }[] {
  const rows = [...byBug.values()];
  return summary.bugs.map((bug, index) => ({
    bug,
    trials: summary.ranking.map(
      (key) => rows[index]?.filter(({ cell }) => cell.candidate.key === key) ?? [],
    ),
  }));
}
