import { formatUsd } from '../../evidence/cost.ts';
import { percent, pValueText } from '../numbers.ts';
import type { Pair } from '../pairs.ts';
import type { Summary } from '../summary.ts';
import type { Words } from '../wording.ts';
import { kindTables, projectTables, sizeTable } from './parts.ts';
import { type Ranked, rankedFigures } from './ranked.ts';
import type { Table } from './table.ts';

const MOST_PAIRS = 45;

export function figureTables(summary: Summary, words: Words): Table[] {
  const all = rankedFigures(summary);
  const agents = all.filter(({ kind }) => kind !== 'control');
  const rated = agents.filter(({ rate }) => rate !== null);
  const pairsNote = `An exact sign test on shared ${words.task}s, corrected for the number of pairs.`;
  return [
    {
      title: 'Solve rates',
      note: `The ${words.task} is the unit: its trials are averaged first. Intervals are Wilson's, at 95%.${otherRatesNote(summary, words)}`,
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
    ...kindTables(summary, rated, words),
    patchTable(rated, words),
    ...projectTables(summary, rated, words),
    ...failToPassTables(summary, rated, words),
    sizeTable(rated, words),
    {
      title: 'Cost',
      note: `${summary.standings_note} Replaced and lost attempts count only in what was spent.`.trim(),
      columns: [
        'Candidate',
        `For each ${words.task}`,
        'For each solve',
        'Spent in all',
        'Median time',
        'Median tokens',
      ],
      rows: agents.map((one) => costRow(one, summary)),
    },
    {
      title: 'Trials',
      note: `pass@k is the chance that one of k tries solves a ${words.task}, and pass^k that all of them do.`,
      columns: ['Candidate', 'k', 'pass@k', 'pass^k'],
      rows: agents.flatMap(trialRows),
    },
    {
      title: 'Head to head',
      note: summary.stopped_early ? undefined : `${summary.verdict} ${pairsNote} ${summary.power}`,
      columns: ['Pair', 'Wins', 'Losses', 'Ties', 'p', 'Reading'],
      rows: summary.pairs.slice(0, MOST_PAIRS).map(pairRow),
    },
  ];
}

/** Most fixes have one such test, so on fixes alone a table of zeros is left out. */
function failToPassTables({ kinds }: Summary, rated: Ranked[], words: Words): Table[] {
  if (kinds.feature === 0 && !rated.some((one) => one.fail_to_pass_share)) return [];
  const table = {
    title: 'How near the failed attempts came',
    note: `Fail-to-pass tests fail at the baseline and pass with the real ${words.change}. The failed trials of a ${words.task} are averaged first.`,
    columns: ['Candidate', 'Fail-to-pass tests passed', 'Failed attempts with test results'],
    rows: rated.flatMap(failToPassRows),
  };
  return [table];
}

function failToPassRows(one: Ranked): string[][] {
  const { label, failed, fail_to_pass_share: share, fail_to_pass_attempts: known } = one;
  return share === null ? [] : [[label, percent(share), `${known} of ${failed}`]];
}

/** Why a rate here is not the one that the advice gives, if any is not. */
function otherRatesNote(
  { standings, standings_note: note, rollup }: Summary,
  words: Words,
): string {
  const differs = standings.some((one) => one.rate !== rollup.by_candidate[one.candidate]?.rate);
  const here = `These rates count every solve on all of a candidate's own ${words.task}s, unlike those of the advice.`;
  return differs ? ` ${here} There: ${note}` : '';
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

/** From k = 2, since for one try both figures are the solve rate. */
function trialRows({ label, pass_at_k, pass_all_k }: Ranked): string[][] {
  const several = Object.entries(pass_at_k).slice(1);
  return several.map(([k, any]) => [label, k, percent(any), percent(pass_all_k[k] ?? 0)]);
}

function pairRow({ a, b, wins, losses, ties, p_corrected, sentence }: Pair): string[] {
  return [`${a} against ${b}`, wins, losses, ties, pValueText(p_corrected), sentence].map(String);
}

function outsideOf({ pending, interrupted, stale, error, not_attempted }: Ranked): string {
  const counts = Object.entries({
    pending,
    interrupted,
    stale,
    error,
    'not attempted': not_attempted,
  }).filter(([, count]) => count > 0);
  return counts.map(([state, count]) => `${count} ${state}`).join(', ');
}

function costRow(one: Ranked, { standings }: Summary): string[] {
  const standing = standings.find(({ candidate }) => candidate === one.key);
  const atLeast =
    one.cost_usd === null && one.known_cost_usd > 0
      ? `, at least ${formatUsd(one.known_cost_usd)}`
      : '';
  return [
    one.label,
    standing ? formatUsd(standing.cost_per_bug_usd) : 'no result',
    standing?.rate ? formatUsd(standing.cost_per_solve_usd) : 'no solve',
    formatUsd(one.cost_usd) + atLeast,
    one.median_seconds === null ? 'unknown' : `${Math.round(one.median_seconds)} s`,
    one.median_tokens === null ? 'unknown' : Math.round(one.median_tokens).toLocaleString('en-US'),
  ];
}

function patchTable(rated: Ranked[], words: Words): Table {
  const working = `A working test fails at the baseline and passes with the real ${words.change}.`;
  const flagged = rated.flatMap((one) => flagsSentence(one) ?? []);
  return {
    title: 'Would you merge it?',
    note: [working, ...flagged].join(' '),
    columns: [
      'Candidate',
      'Solved',
      'Solved with no flag',
      'Accepted, of those reviewed',
      'Solved with a working test',
      `Median lines (real ${words.change})`,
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
