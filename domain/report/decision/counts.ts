// The decision by the chosen way of counting fixes, and what the other ways would say.

import type { Count, DecisionSettings } from '../../../manifest/types.ts';
import { isControl } from '../../bench/candidates.ts';
import { counted } from '../../bench/words.ts';
import type { Evidence } from '../../evidence/cell-state.ts';
import { IS_FIX, readReview } from '../../evidence/patch-notes.ts';
import type { Words } from '../wording.ts';
import { LEAST_SHARE } from './contest.ts';
import { type Decision, decisionOf } from './decision.ts';
import { isLost, type Lost, lostSentence, readLost } from './lost.ts';
import { entrantsOf, isScored } from './outcomes.ts';
import { chanceText } from './sentences.ts';
import { type CandidateStanding, standingsBasis } from './standings.ts';

const COUNTING: Record<Count, string> = {
  solved: 'every patch that passes the tests',
  clean: 'only patches with no flag',
  accepted: 'only patches that a reviewer accepted',
};

export interface CountedDecision extends Decision {
  /** The agents' cells that are interrupted or in error. */
  lost: Lost;
  count: Count;
  /** Which bugs and which way of counting `standings` rest on. */
  standings_note: string;
  /** The other ways of counting by which another candidate is best. */
  other_counts: OtherCount[];
}

interface OtherCount {
  count: Count;
  candidate: string;
  probability: number;
}

export function decideOn(
  all: Evidence[],
  settings: DecisionSettings,
  words: Words,
): CountedDecision {
  const evidence = all.filter(
    (one) => (isScored(one) || isLost(one)) && !isControl(one.cell.candidate),
  );
  const lost = readLost(evidence);
  const { count = 'solved' } = settings;
  const { advice, ...decision } = decideBy(count, evidence, settings, words);
  const [answer, ...reasons] = advice;
  const best = decision.recommendation?.candidate;
  const others = (Object.keys(COUNTING) as Count[])
    .filter((other) => best && evidence.some((one) => IS_FIX[other](one) !== IS_FIX[count](one)))
    .flatMap((other) => otherCountOf(other, decideBy(other, evidence, settings, words)) ?? [])
    .filter(({ candidate }) => candidate !== best);
  const method = best && count !== 'solved' ? [`This counts ${COUNTING[count]}.`] : [];
  return {
    ...decision,
    advice: [
      answer,
      lostSentence(lost),
      ...reasons,
      ...method,
      ...others.map(otherCountSentence),
    ].filter((line) => line !== undefined),
    lost,
    count,
    standings_note: standingsNote(decision.standings, count, words),
    other_counts: others,
  };
}

function standingsNote(standings: CandidateStanding[], count: Count, words: Words): string {
  if (standings.length === 0) return '';
  const method = count === 'solved' ? '' : ` This counts ${COUNTING[count]}.`;
  return standingsBasis(standings, words) + method;
}

function decideBy(
  count: Count,
  evidence: Evidence[],
  settings: DecisionSettings,
  words: Words,
): Decision {
  const waiting = count === 'accepted' ? evidence.filter(awaitsReview) : [];
  if (waiting.length === 0) return decisionOf(entrantsOf(evidence, count), settings, words);

  const unfinished = new Set(waiting.map(({ cell }) => cell.bug));
  const reviewed = reviewedPart(count, evidence);
  const patches = counted(waiting.length, 'solved patch', 'solved patches');
  const remedy = `"bakeoff review --patches" has ${patches} to go.`;
  if (reviewed.filter(isScored).length < LEAST_SHARE * evidence.filter(isScored).length) {
    const advice = [`We cannot tell yet which to use, counting ${COUNTING[count]}.`, remedy];
    return { recommendation: null, advice, against_baseline: [], standings: [] };
  }
  const decision = decisionOf(entrantsOf(reviewed, count), settings, words);
  const leftOut = `This leaves out ${counted(unfinished.size, words.task)}: ${remedy}`;
  return { ...decision, advice: [...decision.advice, leftOut] };
}

/** A bug is left out for everybody, so that no candidate gains by being reviewed first. */
export function reviewedPart(count: Count, evidence: Evidence[]): Evidence[] {
  if (count !== 'accepted') return evidence;
  const unfinished = new Set(evidence.filter(awaitsReview).map(({ cell }) => cell.bug));
  return evidence.filter(({ cell }) => !unfinished.has(cell.bug));
}

function awaitsReview(evidence: Evidence): boolean {
  return evidence.quality === 'solved' && !readReview(evidence);
}

function otherCountOf(count: Count, { recommendation: best }: Decision): OtherCount | undefined {
  return best ? { count, candidate: best.candidate, probability: best.probability } : undefined;
}

function otherCountSentence({ count, candidate, probability }: OtherCount): string {
  const answer = `${candidate} is then ${chanceText(probability)} likely to be the best value`;
  return `Counting ${COUNTING[count]} changes the answer: ${answer}.`;
}
