import type { Ladder } from '../../../manifest/types.ts';
import { counted } from '../../bench/words.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { DECIDED } from '../decision/recommendation.ts';
import { chanceText } from '../decision/sentences.ts';
import { percent } from '../numbers.ts';
import { rounded } from '../statistics.ts';
import type { Words } from '../wording.ts';
import type { LadderStanding, Ladders, SuggestedLadder } from './standing.ts';

/** `leading` is for ladders that are clearly better than the recommended candidate. */
export function ladderAdvice(
  { ladders = {}, suggested_ladder: suggested }: Ladders,
  named: Ladder[],
  words: Words,
): { leading: string[]; rest: string[] } {
  const found = Object.entries(ladders);
  const lines = (better: boolean): string[] =>
    found
      .filter(([, ladder]) => isBetter(ladder) === better)
      .map(([name, ladder]) => ladderSentences(name, ladder, words));
  const waiting = named.filter(({ name }) => !Object.hasOwn(ladders, name));
  return {
    leading: lines(true),
    rest: [
      ...lines(false),
      ...waiting.map(
        ({ name }) =>
          `The ladder ${name} has no result yet: no ${words.task} has one for every step.`,
      ),
      ...(suggested ? [suggestionSentences(suggested, words)] : []),
    ],
  };
}

export function stepsText({ steps }: LadderStanding): string {
  return steps.join(', then ');
}

export function resultText({ rate, cost_usd: cost }: LadderStanding['ceiling']): string {
  return `${percent(rate)} at ${cost === null ? 'an unknown cost' : formatUsd(cost)}`;
}

/** A ladder spends more to solve more, so it cannot be called better with costs left out. */
function isBetter({ against }: LadderStanding): boolean {
  return against?.costs_counted === true && against.probability >= DECIDED;
}

function ladderSentences(name: string, ladder: LadderStanding, words: Words): string {
  const subject = `The ladder ${name} (${stepsText(ladder)})`;
  const opening = isBetter(ladder) ? `${subject} is better still. It` : subject;
  const remedy = ladder.unchecked > 0 ? ' "bakeoff summarize" checks them, for free.' : '';
  return `${opening} ${figuresText(ladder, words)}${remedy}`;
}

function suggestionSentences(ladder: SuggestedLadder, words: Words): string {
  const { steps, tried } = ladder;
  const among = tried > 1 ? `, even as the best of ${tried} tried` : '';
  const line = `ladders: {${steps.join('-then-')}: [${steps.join(', ')}]}`;
  const opening = `A ladder (${stepsText(ladder)}) looks better${among}.`;
  return `${opening} It ${figuresText(ladder, words)} To check it for free, add this line to candidates.yaml: ${line}`;
}

function figuresText(ladder: LadderStanding, words: Words): string {
  const { bugs, against, unchecked, cost_usd: cost } = ladder;
  const price = cost === null ? '' : ` at ${formatUsd(cost)} a ${words.task}`;
  const wrong = counted(rounded(ladder.wrong_accepted, 1), 'wrong patch', 'wrong patches');
  const caveat = against?.costs_counted ? '' : ', with costs left out';
  const sentences = [
    `would solve ${percent(ladder.rate)} of ${counted(bugs, words.task)}${price}, and accept ${wrong} before its last step.`,
    against &&
      `It is ${chanceText(against.probability)} likely to be better value than ${against.candidate}${caveat}.`,
    unchecked > 0 &&
      `${counted(unchecked, 'attempt was', 'attempts were')} not checked for failing tests, and taken to pass.`,
  ];
  return sentences.filter(Boolean).join(' ');
}
