import { counted } from '../../bench/words.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { percent, signedPoints, signedUsd } from '../numbers.ts';
import { FIX_WORDS, type Words } from '../wording.ts';
import type { Standing } from './batches.ts';
import type { Apart } from './contest.ts';
import type { Difference } from './difference.ts';
import { leaderOf, type Odds } from './odds.ts';
import {
  type CandidateOdds,
  MOST_MORE_BUGS,
  type OtherAnswer,
  type Recommendation,
} from './recommendation.ts';

/** A choice that gives up less than this share of a fix's worth hardly matters. */
const SLIGHT_LOSS = 0.01;

/** No sample gives certainty. */
export function chanceText(probability: number): string {
  if (probability > 0.99) return 'over 99%';
  return probability < 0.01 ? 'under 1%' : percent(probability);
}

export function firstSentence(
  { candidate, decided, probability, bugs }: Recommendation,
  words: Words,
): string {
  const chance = `${chanceText(probability)} likely to be the best value, on ${counted(bugs, words.task)}`;
  return decided ? `Use ${candidate}: it is ${chance}.` : `Best bet: ${candidate}, ${chance}.`;
}

/** What follows the first sentence, a line for each point. */
export function reasonsFor(
  recommendation: Recommendation,
  words: Words,
  bugsPerMonth?: number,
): string[] {
  const loss = formatUsd(recommendation.expected_loss_usd);
  return [
    ...(recommendation.decided ? [] : [whatWouldDecide(recommendation, words)]),
    costSentence(recommendation, words, bugsPerMonth),
    `The risk that another is better costs an expected ${loss} a ${words.task}.`,
    worthSentence(recommendation, words),
    ...passedOver(recommendation).map((one) => passedOverSentence(one, words)),
    ...recommendation.apart.map((one) => apartSentence(one, words)),
  ];
}

/** In place of all other advice, where the lead is owed to lost cells. */
export function overturnedSentences(
  { candidate, bugs }: Recommendation,
  other: OtherAnswer,
  words: Words,
): string[] {
  const lead = `${candidate} leads on ${counted(bugs, words.task)}, but only while lost cells are left out`;
  return [`We cannot tell yet which to use: ${lead}.`, otherAnswerSentence(other, words)];
}

function otherAnswerSentence({ candidate, probability, bugs }: OtherAnswer, words: Words): string {
  const answer = candidate
    ? `${candidate} is ${chanceText(probability ?? 0)} likely to be the best value`
    : 'no candidate is worth its cost';
  const assumed = 'If lost cells count as failures, at their cost';
  return `${assumed}, ${answer}, on ${counted(bugs, words.task)}. "bakeoff status" says why each was lost.`;
}

/** In place of a recommendation, where nobody is worth paying. */
export function nobodySentences(
  { chances, bugs, worthUsd }: Odds,
  apart: Apart[],
  words: Words,
): string[] {
  const shared = counted(bugs, `shared ${words.task}`);
  const solvers = chances.filter(({ rate }) => rate > 0);
  const records = solvers.map(({ key, rate, costUsd }) => {
    const price = costUsd === null ? '' : `, at ${formatUsd(costUsd / rate)} a ${words.solution}`;
    return `${key} solved ${percent(rate)} of them${price}.`;
  });
  const why =
    solvers.length === 0
      ? `none solved any of the ${shared}`
      : `on the ${shared}, each cost more than its ${words.solutions} are worth`;
  const worth = `A ${words.solution} is taken to be worth ${formatUsd(worthUsd)}. Set decision.worth_usd in candidates.yaml if it is worth more to you.`;
  return [
    `No candidate is recommended: ${why}.`,
    ...(solvers.length > 0 ? [...records, worth] : []),
    ...apart.map((one) => apartSentence(one, words)),
  ];
}

/** Those that have better odds than the recommended one, and are not worth paying. */
function passedOver({ odds, probability }: Recommendation): CandidateOdds[] {
  return odds.filter((one) => !one.worth_paying && one.probability > probability);
}

function passedOverSentence({ candidate, rate }: CandidateOdds, words: Words): string {
  const why = rate === 0 ? 'solved nothing' : `cost more than its ${words.solutions} are worth`;
  return `${candidate} has better odds, but it ${why}.`;
}

function whatWouldDecide(recommendation: Recommendation, words: Words): string {
  if (recommendation.if_lost_failed)
    return otherAnswerSentence(recommendation.if_lost_failed, words);
  const { odds, more_bugs: bugs, more_usd: usd, expected_loss_usd, worth_usd } = recommendation;
  const leaders = `${odds[0]?.candidate} and ${odds[1]?.candidate}`;
  if (expected_loss_usd < SLIGHT_LOSS * worth_usd) return `${leaders} are too close to matter.`;
  if (bugs === null) {
    const outlook = `even ${MOST_MORE_BUGS} more ${words.task}s like these would not separate them`;
    return `So far ${leaders} are too close to matter: ${outlook}.`;
  }
  const price = usd === null ? '' : `, for about ${formatUsd(usd)},`;
  return `About ${bugs} more ${words.task}s${price} would settle it, if they go like these.`;
}

function costSentence(
  { candidate, decided, odds, monthly_cost_usd: monthly }: Recommendation,
  words: Words,
  bugs?: number,
): string {
  const { rate = 0, cost_per_bug_usd: cost = null } = odds[0] ?? {};
  // Where it is not decided, the sentence before may name two candidates.
  const solved = `${decided ? 'It' : candidate} solved ${percent(rate)} of them`;
  if (cost === null) return `${solved}.`;
  const perMonth =
    monthly === null ? '' : `, or ${formatUsd(monthly)} a month for ${bugs} ${words.task}s`;
  return `${solved} at ${formatUsd(cost)} a ${words.task}${perMonth}.`;
}

function worthSentence(recommendation: Recommendation, words: Words): string {
  const { worth_usd: worth, break_even_usd: flip, break_even_candidate: other } = recommendation;
  const assumed = `A ${words.solution} is taken to be worth ${formatUsd(worth)}`;
  if (!recommendation.costs_counted)
    return `${assumed}. Costs are left out, since some are unknown.`;
  if (flip === null) return `${assumed}, and no other is the better choice at any worth.`;
  const side = flip < worth ? 'Below' : 'Above';
  return `${assumed}. ${side} ${formatUsd(flip)}, ${other} is the better choice.`;
}

function apartSentence({ candidate, bugs, reason }: Apart, words: Words): string {
  return reason === 'out-of-the-running'
    ? `${candidate} was out of the running after ${counted(bugs, words.task)}.`
    : `${candidate} has been scored on only ${counted(bugs, words.task)}, so it is not compared yet.`;
}

export function switchSentence(difference: Difference, words: Words): string {
  const { a, b, rate, cost_usd: cost, gain_usd: gain, monthly_gain_usd: monthly } = difference;
  const costs = cost ? ` and ${signedUsd(cost.difference)} a ${words.task} in cost` : '';
  const perMonth = monthly === null ? '' : ` (${formatUsd(Math.abs(monthly))} a month)`;
  const net = `${gain < 0 ? 'loses' : 'gains'} ${formatUsd(Math.abs(gain))} a ${words.task}${perMonth}`;
  const change = `${signedPoints(rate.difference)} points of solve rate${costs}`;
  return `Switching from ${b} to ${a} ${net}: ${change}.`;
}

/** The odds so far, in one line. */
export function standingText(
  { odds, contenders, hasLostCells }: Standing,
  words = FIX_WORDS,
): string | undefined {
  if (!odds) return undefined;
  const bugs = counted(odds.bugs, words.task);
  if (!leaderOf(odds)) return `After ${bugs}, no candidate is worth its cost`;
  const chances = odds.chances
    .filter(({ key }) => contenders.includes(key))
    .map(({ key, probability }) => `${key} ${chanceText(probability)}`);
  const caveat = hasLostCells ? ', with lost cells left out' : '';
  return `Best value after ${bugs}${caveat}: ${chances.join(', ')}`;
}

export function earlyStopSentence(skipped: number): string {
  const stopped = `The run stopped early, with ${counted(skipped, 'cell')} not driven`;
  return `${stopped}. It chose when to stop by its results, so no p-value is given.`;
}
