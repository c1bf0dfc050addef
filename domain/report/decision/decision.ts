import type { DecisionSettings } from '../../../manifest/types.ts';
import { counted } from '../../bench/words.ts';
import { FIX_WORDS, type Words } from '../wording.ts';
import { type Contest, contestOf, FEWEST_BUGS } from './contest.ts';
import { type Difference, differenceOf } from './difference.ts';
import { DEFAULT_WORTH_USD } from './odds.ts';
import { type Entrant, sharedBugs } from './outcomes.ts';
import { type Recommendation, recommendationOf } from './recommendation.ts';
import {
  firstSentence,
  nobodySentences,
  overturnedSentences,
  reasonsFor,
  switchSentence,
} from './sentences.ts';
import { type CandidateStanding, standingsOf } from './standings.ts';

/** The answer to "which agent should we use?". */
export interface Decision {
  recommendation: Recommendation | null;
  /** The answer in one sentence, and then the reasons. */
  advice: string[];
  /** Each other agent as `a`, against the baseline as `b`. */
  against_baseline: Difference[];
  standings: CandidateStanding[];
}

export function decisionOf(
  entrants: Entrant[],
  settings: DecisionSettings,
  words = FIX_WORDS,
): Decision {
  const contest = contestOf(entrants, settings.worthUsd ?? DEFAULT_WORTH_USD);
  const recommendation = recommendationOf(entrants, contest, settings);
  const differences = againstBaseline(entrants, settings);
  const advice = recommendation
    ? adviceFor(recommendation, differences, settings, words)
    : whyNoRecommendation(entrants, contest, words);
  const standings = standingsOf(entrants, contest.odds);
  return { recommendation, advice, against_baseline: differences, standings };
}

function adviceFor(
  recommendation: Recommendation,
  differences: Difference[],
  { bugsPerMonth, baseline }: DecisionSettings,
  words: Words,
): string[] {
  const { candidate, if_lost_failed: other } = recommendation;
  if (other && other.candidate !== candidate)
    return overturnedSentences(recommendation, other, words);
  return [
    firstSentence(recommendation, words),
    ...reasonsFor(recommendation, words, bugsPerMonth),
    ...baselineSentences(candidate, differences, words, baseline),
  ];
}

function againstBaseline(entrants: Entrant[], settings: DecisionSettings): Difference[] {
  const baseline = entrants.find(({ key }) => key === settings.baseline);
  if (!baseline) return [];
  const others = entrants.filter((one) => one !== baseline);
  return others.flatMap((other) => differenceOf(other, baseline, settings) ?? []);
}

function baselineSentences(
  best: string,
  differences: Difference[],
  words: Words,
  baseline?: string,
): string[] {
  if (baseline === undefined) return [];
  if (baseline === best) return [`${best} is what you use today.`];
  const difference = differences.find(({ a }) => a === best);
  return [
    difference
      ? switchSentence(difference, words)
      : `The baseline, ${baseline}, has no scored attempt on these ${words.task}s.`,
  ];
}

function whyNoRecommendation(
  entrants: Entrant[],
  { odds, apart }: Contest,
  words: Words,
): string[] {
  return odds ? nobodySentences(odds, apart, words) : [whyNoComparison(entrants, words)];
}

function whyNoComparison(entrants: Entrant[], words: Words): string {
  const [first, second] = entrants;
  if (!first) return 'No agent has a scored attempt yet.';
  if (!second) return `Only ${first.key} has been scored, so there is nothing to compare it with.`;
  const shared = counted(sharedBugs(entrants).length, words.task);
  return `We cannot tell yet which to use: the candidates share ${shared}, and that takes ${FEWEST_BUGS}.`;
}
