import { counted } from '../../bench/words.ts';
import { formatUsd } from '../../evidence/cost.ts';
import { percent, signedPoints, signedUsd } from '../numbers.ts';
import type { Apart } from './contest.ts';
import type { Difference } from './difference.ts';
import { leaderOf, type Odds } from './odds.ts';
import {
  type CandidateOdds,
  MOST_MORE_BUGS,
  type OtherAnswer,
  type Recommendation,
} from './recommendation.ts';
import type { Standing } from './rounds.ts';

/** A choice that gives up less than this share of a fix's worth hardly matters. */
const SLIGHT_LOSS = 0.01;

/** No sample gives certainty. */
export function chanceText(probability: number): string {
  if (probability > 0.99) return 'over 99%';
  return probability < 0.01 ? 'under 1%' : percent(probability);
}

export function firstSentence({ candidate, decided, probability, bugs }: Recommendation): string {
  const chance = `${chanceText(probability)} likely to be the best value, on ${counted(bugs, 'bug')}`;
  return decided ? `Use ${candidate}: it is ${chance}.` : `Best bet: ${candidate}, ${chance}.`;
}

/** What follows the first sentence, a line for each point. */
export function reasonsFor(recommendation: Recommendation, bugsPerMonth?: number): string[] {
  const loss = formatUsd(recommendation.expected_loss_usd);
  return [
    ...(recommendation.decided ? [] : [whatWouldDecide(recommendation)]),
    costSentence(recommendation, bugsPerMonth),
    `The risk that another is better costs an expected ${loss} a bug.`,
    worthSentence(recommendation),
    ...passedOver(recommendation).map(passedOverSentence),
    ...recommendation.apart.map(apartSentence),
  ];
}

/** In place of all other advice, where the lead is owed to lost cells. */
export function overturnedSentences(
  { candidate, bugs }: Recommendation,
  other: OtherAnswer,
): string[] {
  const lead = `${candidate} leads on ${counted(bugs, 'bug')}, but only while lost cells are left out`;
  return [`We cannot tell yet which to use: ${lead}.`, otherAnswerSentence(other)];
}

function otherAnswerSentence({ candidate, probability, bugs }: OtherAnswer): string {
  const answer = candidate
    ? `${candidate} is ${chanceText(probability ?? 0)} likely to be the best value`
    : 'no candidate is worth its cost';
  const assumed = 'If lost cells count as failures, at their cost';
  return `${assumed}, ${answer}, on ${counted(bugs, 'bug')}. "bakeoff status" says why each was lost.`;
}

/** In place of a recommendation, where nobody is worth paying. */
export function nobodySentences({ chances, bugs, worthUsd }: Odds, apart: Apart[]): string[] {
  const shared = counted(bugs, 'shared bug');
  const solvers = chances.filter(({ rate }) => rate > 0);
  const records = solvers.map(({ key, rate, costUsd }) => {
    const price = costUsd === null ? '' : `, at ${formatUsd(costUsd / rate)} a fix`;
    return `${key} solved ${percent(rate)} of them${price}.`;
  });
  const why =
    solvers.length === 0
      ? `none solved any of the ${shared}`
      : `on the ${shared}, each cost more than its fixes are worth`;
  const worth = `A fix is taken to be worth ${formatUsd(worthUsd)}. Set decision.worth_usd in candidates.yaml if it is worth more to you.`;
  return [
    `No candidate is recommended: ${why}.`,
    ...(solvers.length > 0 ? [...records, worth] : []),
    ...apart.map(apartSentence),
  ];
}

/** Those that have better odds than the recommended one, and are not worth paying. */
function passedOver({ odds, probability }: Recommendation): CandidateOdds[] {
  return odds.filter((one) => !one.worth_paying && one.probability > probability);
}

function passedOverSentence({ candidate, rate }: CandidateOdds): string {
  const why = rate === 0 ? 'solved nothing' : 'cost more than its fixes are worth';
  return `${candidate} has better odds, but it ${why}.`;
}

function whatWouldDecide(recommendation: Recommendation): string {
  if (recommendation.if_lost_failed) return otherAnswerSentence(recommendation.if_lost_failed);
  const { odds, more_bugs: bugs, more_usd: usd, expected_loss_usd, worth_usd } = recommendation;
  const leaders = `${odds[0]?.candidate} and ${odds[1]?.candidate}`;
  if (expected_loss_usd < SLIGHT_LOSS * worth_usd) return `${leaders} are too close to matter.`;
  if (bugs === null) {
    const outlook = `even ${MOST_MORE_BUGS} more bugs like these would not separate them`;
    return `So far ${leaders} are too close to matter: ${outlook}.`;
  }
  const price = usd === null ? '' : `, for about ${formatUsd(usd)},`;
  return `About ${bugs} more bugs${price} would settle it, if they go like these.`;
}

function costSentence({ odds, monthly_cost_usd: monthly }: Recommendation, bugs?: number): string {
  const { rate = 0, cost_per_bug_usd: cost = null } = odds[0] ?? {};
  const solved = `It solved ${percent(rate)} of them`;
  if (cost === null) return `${solved}.`;
  const perMonth = monthly === null ? '' : `, or ${formatUsd(monthly)} a month for ${bugs} bugs`;
  return `${solved} at ${formatUsd(cost)} a bug${perMonth}.`;
}

function worthSentence(recommendation: Recommendation): string {
  const { worth_usd: worth, break_even_usd: flip, break_even_candidate: other } = recommendation;
  const assumed = `A fix is taken to be worth ${formatUsd(worth)}`;
  if (!recommendation.costs_counted)
    return `${assumed}. Costs are left out, since some are unknown.`;
  if (flip === null) return `${assumed}, and no other is the better choice at any worth.`;
  const side = flip < worth ? 'Below' : 'Above';
  return `${assumed}. ${side} ${formatUsd(flip)}, ${other} is the better choice.`;
}

function apartSentence({ candidate, bugs, reason }: Apart): string {
  return reason === 'out-of-the-running'
    ? `${candidate} was out of the running after ${counted(bugs, 'bug')}.`
    : `${candidate} has been scored on only ${counted(bugs, 'bug')}, so it is not compared yet.`;
}

export function switchSentence(difference: Difference): string {
  const { a, b, rate, cost_usd: cost, gain_usd: gain, monthly_gain_usd: monthly } = difference;
  const costs = cost ? ` and ${signedUsd(cost.difference)} a bug in cost` : '';
  const perMonth = monthly === null ? '' : ` (${formatUsd(Math.abs(monthly))} a month)`;
  const net = `${gain < 0 ? 'loses' : 'gains'} ${formatUsd(Math.abs(gain))} a bug${perMonth}`;
  const change = `${signedPoints(rate.difference)} points of solve rate${costs}`;
  return `Switching from ${b} to ${a} ${net}: ${change}.`;
}

/** The odds so far, in one line. */
export function standingText({ odds, contenders, hasLostCells }: Standing): string | undefined {
  if (!odds) return undefined;
  const bugs = counted(odds.bugs, 'bug');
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
