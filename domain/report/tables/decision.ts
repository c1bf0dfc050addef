import { someOf } from '../../bench/words.ts';
import { formatUsd } from '../../evidence/cost.ts';
import type { Difference } from '../decision/difference.ts';
import type { Recommendation } from '../decision/recommendation.ts';
import { chanceText } from '../decision/sentences.ts';
import { percent, signedPoints, signedUsd } from '../numbers.ts';
import { shortName } from '../scope.ts';
import type { Summary } from '../summary.ts';
import type { Words } from '../wording.ts';
import type { Table } from './table.ts';

const MOST_BUGS_NAMED = 12;

export function decisionTables(summary: Summary, words: Words): Table[] {
  const { recommendation, against_baseline: differences } = summary;
  const baseline: Table = {
    title: `Switching from ${differences[0]?.b}`,
    note: `Each on the ${words.task}s that it shares with the baseline.`,
    columns: [
      'To',
      'Solve rate',
      `Cost for each ${words.task}`,
      `Gain for each ${words.task}`,
      `${words.Task}s gained`,
      `${words.Task}s lost`,
    ],
    rows: differences.map((difference) => switchRow(difference, summary)),
  };
  return recommendation ? [oddsTable(recommendation, words), baseline] : [baseline];
}

function oddsTable({ odds, bugs, worth_usd, if_lost_failed }: Recommendation, words: Words): Table {
  const caveat = if_lost_failed ? ' Lost cells are left out, and would change these odds.' : '';
  const value = `Value is ${formatUsd(worth_usd)} for a solved ${words.task}, less the cost`;
  return {
    title: 'Who is the best value',
    note: `${value}. All are compared on the same ${bugs} ${words.task}s, by a Bayesian bootstrap.${caveat}`,
    columns: [
      'Candidate',
      'Chance of being best',
      'Solved',
      `Cost for each ${words.task}`,
      `Value for each ${words.task}`,
    ],
    rows: odds.map((one) => [
      one.candidate,
      chanceText(one.probability),
      percent(one.rate),
      one.cost_per_bug_usd === null ? 'left out' : formatUsd(one.cost_per_bug_usd),
      signedUsd(one.value_usd).replace('+', ''),
    ]),
  };
}

function switchRow(difference: Difference, { projects }: Summary): string[] {
  const { a, rate, cost_usd: cost, gain_usd: gain, only_a, only_b } = difference;
  const named = (bugs: string[]): string =>
    someOf(
      bugs.map((bug) => shortName(bug, projects)),
      MOST_BUGS_NAMED,
    ) || 'none';
  return [
    a,
    `${signedPoints(rate.difference)} points`,
    cost ? signedUsd(cost.difference) : 'unknown',
    signedUsd(gain),
    named(only_a),
    named(only_b),
  ];
}
