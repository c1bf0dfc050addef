import type { DecisionSettings } from '../../../manifest/types.ts';
import { isControl } from '../../bench/candidates.ts';
import type { Evidence } from '../../evidence/cell-state.ts';
import { type CountedDecision, reviewedPart } from '../decision/counts.ts';
import type { Decision } from '../decision/decision.ts';
import { DEFAULT_WORTH_USD } from '../decision/odds.ts';
import { entrantsOf, sharedBugs } from '../decision/outcomes.ts';
import type { Words } from '../wording.ts';
import { ladderAdvice } from './sentences.ts';
import { type Field, type Ladders, ladderStandingOf } from './standing.ts';
import { readSteps, type Step } from './steps.ts';
import { suggestLadder } from './suggest.ts';

/** Adds the ladders to a decision. One that is clearly better comes after the answer's first reason. */
export function withLadders(
  decision: CountedDecision,
  evidence: Evidence[],
  settings: DecisionSettings,
  words: Words,
): CountedDecision & Ladders {
  const ofAgents = evidence.filter(({ cell }) => !isControl(cell.candidate));
  const ladders = readLadders(reviewedPart(decision.count, ofAgents), decision, settings);
  const { leading, rest } = ladderAdvice(ladders, settings.ladders ?? [], words);
  const place = decision.lost.cells > 0 ? 3 : 2;
  const advice = [...decision.advice.toSpliced(place, 0, ...leading), ...rest];
  return { ...decision, advice, ...ladders };
}

function readLadders(
  evidence: Evidence[],
  { standings, recommendation }: Pick<Decision, 'standings' | 'recommendation'>,
  { ladders, count = 'solved', worthUsd = DEFAULT_WORTH_USD }: DecisionSettings,
): Ladders {
  if (!ladders && (!recommendation || recommendation.if_lost_failed)) return {};
  const compared = entrantsOf(evidence, count).filter(({ key }) =>
    standings.some((one) => one.candidate === key && one.compared),
  );
  const recommended = compared.find(({ key }) => key === recommendation?.candidate);
  const field: Field = { bugs: sharedBugs(compared), recommended, worthUsd };
  const all = readSteps(standings.length > 0 ? evidence : [], count);
  if (!ladders) {
    const suggestion = suggestLadder(all, field);
    return suggestion ? { suggested_ladder: suggestion } : {};
  }
  const stepOf = (key: string): Step =>
    all.find((step) => step.key === key) ?? { key, trials: new Map() };
  const named = ladders.flatMap(({ name, steps }) => {
    const standing = ladderStandingOf(steps.map(stepOf), field);
    return standing ? [[name, standing] as const] : [];
  });
  return { ladders: Object.fromEntries(named) };
}
