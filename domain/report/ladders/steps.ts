import type { Count } from '../../../manifest/types.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Evidence } from '../../evidence/cell-state.ts';
import { readSign } from '../../evidence/signs.ts';
import { isLost } from '../decision/lost.ts';
import { failureOf, isScored, type Outcome, trialOf, usualCostOf } from '../decision/outcomes.ts';

export interface Trial extends Outcome {
  /** Whether a team could see that it went wrong. Undefined if nobody has checked. */
  looksWrong?: boolean;
}

/** One candidate's trials, by the name of the bug. */
export interface Step {
  key: string;
  trials: Map<string, Trial[]>;
  /** Its lost cells, as failures that a team would see. */
  lost?: Map<string, Trial[]>;
}

export function readSteps(evidence: Evidence[], count: Count): Step[] {
  return [...groupBy(evidence, ({ cell }) => cell.candidate.key)].map(([key, own]) => {
    const usualCost = usualCostOf(own);
    return {
      key,
      trials: byBug(own.filter(isScored), (one) => readTrial(one, count)),
      lost: byBug(own.filter(isLost), (one) => ({
        ...failureOf(one, usualCost),
        looksWrong: true,
      })),
    };
  });
}

function readTrial(evidence: Evidence, count: Count): Trial {
  const sign = readSign(evidence);
  return { ...trialOf(evidence, count), looksWrong: sign === undefined ? sign : sign !== null };
}

function byBug(evidence: Evidence[], read: (one: Evidence) => Trial): Map<string, Trial[]> {
  const groups = groupBy(evidence, ({ cell }) => cell.bug.name);
  return new Map([...groups].map(([bug, own]) => [bug, own.map(read)]));
}

export function withLostTrials({ key, trials, lost = new Map() }: Step): Step {
  const all = new Map(trials);
  for (const [bug, own] of lost) all.set(bug, [...(trials.get(bug) ?? []), ...own]);
  return { key, trials: all };
}

/** Those of `bugs` that every step has a result on, needed or not: any other choice would favour easy ones. */
export function bugsOfAll(steps: Step[], bugs: string[]): string[] {
  return bugs.filter((bug) => steps.every(({ trials }) => trials.has(bug)));
}
