import { FEWEST_BUGS } from '../decision/contest.ts';
import { oddsOf } from '../decision/odds.ts';
import { type Entrant, sharedBugs } from '../decision/outcomes.ts';
import { performanceOn } from '../decision/standings.ts';
import { rounded, sum } from '../statistics.ts';
import { climberOf, ON_EVERY_FAILURE } from './climb.ts';
import { bugsOfAll, type Step, withLostTrials } from './steps.ts';

/** What ladders are measured on, and against. */
export interface Field {
  /** Those that the compared candidates share. */
  bugs: string[];
  recommended?: Entrant;
  worthUsd: number;
}

export interface LadderStanding {
  steps: string[];
  bugs: number;
  /** False if a step lacks some of the bugs that the candidates are compared on. */
  compared: boolean;
  rate: number;
  interval: number[];
  /** For each bug. Null if that of an attempt that it uses is unknown. */
  cost_usd: number | null;
  /** Both count bugs, and are means where there are several trials. */
  escalated: number;
  wrong_accepted: number;
  /** Attempts below the last step whose tests have not been run. They are taken to look right. */
  unchecked: number;
  /** If it went up on every failure, and on nothing else. */
  ceiling: { rate: number; cost_usd: number | null };
  /** Null with no recommendation, or too few bugs. */
  against: LadderOdds | null;
}

export interface SuggestedLadder extends LadderStanding {
  /** How many ladders it was the best of. */
  tried: number;
}

/** A bench with no ladder and no suggestion has neither key. */
export interface Ladders {
  /** Those that are named, and have a result. */
  ladders?: Record<string, LadderStanding>;
  suggested_ladder?: SuggestedLadder;
}

export interface LadderOdds {
  candidate: string;
  /** That the ladder is better value. If its lost cells would lower this as failures, they do. */
  probability: number;
  costs_counted: boolean;
}

/** Undefined if its steps share no bug. */
export function ladderStandingOf(steps: Step[], field: Field): LadderStanding | undefined {
  const shared = bugsOfAll(steps, field.bugs);
  const bugs = shared.length > 0 ? shared : bugsOfAll(steps, [...(steps[0]?.trials.keys() ?? [])]);
  if (bugs.length === 0) return undefined;
  const ladder = climberOf(steps, bugs);
  const climbs = [...ladder.outcomes.values()];
  const { rate, interval, cost_per_bug_usd: cost } = performanceOn(ladder, bugs);
  const ceiling = performanceOn(climberOf(steps, bugs, ON_EVERY_FAILURE), bugs);
  const lower = steps
    .slice(0, -1)
    .flatMap(({ trials }) => bugs.flatMap((bug) => trials.get(bug) ?? []));
  return {
    steps: steps.map(({ key }) => key),
    bugs: bugs.length,
    compared: shared.length > 0 && shared.length === field.bugs.length,
    rate,
    interval,
    cost_usd: cost,
    escalated: rounded(sum(climbs.map(({ escalated }) => escalated))),
    wrong_accepted: rounded(sum(climbs.map(({ wrongAccepted }) => wrongAccepted))),
    unchecked: lower.filter(({ looksWrong }) => looksWrong === undefined).length,
    ceiling: { rate: ceiling.rate, cost_usd: ceiling.cost_per_bug_usd },
    against: oddsAgainst(steps, ladder, field),
  };
}

function oddsAgainst(steps: Step[], ladder: Entrant, field: Field): LadderOdds | null {
  const { recommended, worthUsd } = field;
  if (!recommended || sharedBugs([ladder, recommended]).length < FEWEST_BUGS) return null;
  const versions = [ladder];
  if (steps.some(({ lost }) => lost?.size)) {
    const withLost = steps.map(withLostTrials);
    versions.push(climberOf(withLost, bugsOfAll(withLost, sharedBugs([recommended]))));
  }
  const chances = versions.flatMap((one) =>
    oddsOf([one, recommended], worthUsd).chances.filter(({ key }) => key === one.key),
  );
  return {
    candidate: recommended.key,
    probability: rounded(Math.min(...chances.map(({ probability }) => probability))),
    costs_counted: chances.every(({ costUsd }) => costUsd !== null),
  };
}
