import { chanceText } from '../decision/sentences.ts';
import { resultText, stepsText } from '../ladders/sentences.ts';
import type { LadderStanding } from '../ladders/standing.ts';
import { rounded } from '../statistics.ts';
import type { Summary } from '../summary.ts';
import type { Words } from '../wording.ts';
import type { Table } from './table.ts';

const NOTE =
  'A ladder goes up on no patch, a cap, or a build or test that fails without the hidden tests. ' +
  'A wrong patch is accepted if nothing of that shows before the last step. ' +
  'At its ceiling, every failure is caught.';

export function ladderTable({ ladders = {}, recommendation }: Summary, words: Words): Table {
  return {
    title: 'Ladders',
    note: NOTE,
    columns: [
      'Ladder',
      `Solved, and cost for each ${words.task}`,
      `${words.Task}s sent up`,
      'Wrong patches accepted',
      'Ceiling',
      `Chance of beating ${recommendation?.candidate ?? 'the best'}`,
    ],
    rows: Object.entries(ladders).map(([name, ladder]) => ladderRow(name, ladder)),
  };
}

function ladderRow(name: string, ladder: LadderStanding): string[] {
  const { bugs, escalated, wrong_accepted: wrong, unchecked, ceiling, against } = ladder;
  const odds = against ? chanceText(against.probability) : 'unknown';
  return [
    `${name}: ${stepsText(ladder)}`,
    resultText(ladder),
    `${rounded(escalated, 1)} of ${bugs}`,
    `${rounded(wrong, 1)}${unchecked > 0 ? ` (${unchecked} not checked)` : ''}`,
    resultText(ceiling),
    against?.costs_counted === false ? `${odds}, with costs left out` : odds,
  ];
}
