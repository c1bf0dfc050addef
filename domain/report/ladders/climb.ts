// What a ladder does on a bug. Steps are driven apart, so every pairing of their trials is as likely.

import { type Entrant, meanOutcome, type Outcome } from '../decision/outcomes.ts';
import { mean } from '../statistics.ts';
import type { Step, Trial } from './steps.ts';

export interface Climb extends Outcome {
  /** The chance that it goes past the first step. */
  escalated: number;
  /** The chance that it stops below the last step, on a patch that is no fix. */
  wrongAccepted: number;
}

export interface Climber extends Entrant {
  outcomes: Map<string, Climb>;
}

type GoesUp = (trial: Trial) => boolean;

const ON_A_SIGN: GoesUp = ({ looksWrong }) => looksWrong === true;
export const ON_EVERY_FAILURE: GoesUp = ({ solved }) => solved === 0;

/** Every step must have a trial on each of `bugs`. */
export function climberOf(steps: Step[], bugs: string[], goesUp = ON_A_SIGN): Climber {
  const trialsOn = (bug: string): Trial[][] => steps.map(({ trials }) => trials.get(bug) ?? []);
  return {
    key: steps.map(({ key }) => key).join(' '),
    outcomes: new Map(bugs.map((bug) => [bug, climb(trialsOn(bug), goesUp)])),
  };
}

function climb([trials = [], ...above]: Trial[][], goesUp: GoesUp): Climb {
  if (above.length === 0) return { ...meanOutcome(trials), escalated: 0, wrongAccepted: 0 };
  const next = climb(above, goesUp);
  const climbs = trials.map((trial): Climb => {
    if (!goesUp(trial)) return { ...trial, escalated: 0, wrongAccepted: 1 - trial.solved };
    const cost = trial.cost === null || next.cost === null ? null : trial.cost + next.cost;
    return { ...next, cost, escalated: 1 };
  });
  return {
    ...meanOutcome(climbs),
    escalated: mean(climbs.map(({ escalated }) => escalated)),
    wrongAccepted: mean(climbs.map(({ wrongAccepted }) => wrongAccepted)),
  };
}
