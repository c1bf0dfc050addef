import { type Entrant, meanOutcome, type Outcome, outcomesOn } from '../decision/outcomes.ts';
import { SIGNIFICANCE } from '../statistics.ts';
import { climberOf } from './climb.ts';
import { type Field, ladderStandingOf, type SuggestedLadder } from './standing.ts';
import { bugsOfAll, type Step } from './steps.ts';

/**
 * The best ladder of a cheaper candidate and then a dearer one, if it beats the recommended one.
 * The best of many looks good by luck, so the doubt that is allowed is split among them (Bonferroni).
 */
export function suggestLadder(all: Step[], field: Field): SuggestedLadder | undefined {
  const { bugs, recommended, worthUsd } = field;
  if (!recommended) return undefined;
  const value = ({ solved, cost }: Outcome): number => worthUsd * solved - (cost ?? Infinity);
  const pairs = cheaperFirst(all, bugs).map((steps) => ({
    steps,
    value: value(overall(climberOf(steps, bugs), bugs)),
  }));
  const [best] = pairs.sort((left, right) => right.value - left.value);
  if (!best || best.value <= value(overall(recommended, bugs))) return undefined;
  const standing = ladderStandingOf(best.steps, field);
  if (!standing?.against?.costs_counted) return undefined;
  const isClear = 1 - standing.against.probability <= SIGNIFICANCE / pairs.length;
  return isClear ? { ...standing, tried: pairs.length } : undefined;
}

/** The pairs of those that have every bug, at a known cost. */
function cheaperFirst(all: Step[], bugs: string[]): Step[][] {
  const priced = all
    .filter((step) => bugsOfAll([step], bugs).length === bugs.length)
    .flatMap((step) => {
      const { cost } = overall(climberOf([step], bugs), bugs);
      return cost === null ? [] : { step, cost };
    });
  return priced.flatMap((first) =>
    priced.filter(({ cost }) => cost > first.cost).map(({ step }) => [first.step, step]),
  );
}

function overall(entrant: Entrant, bugs: string[]): Outcome {
  return meanOutcome(outcomesOn(entrant, bugs));
}
