// What a round's cells came to, whatever has changed in the manifests since.

import { digestOf } from '../../../cache/digest.ts';
import type { Inputs } from '../../../cache/key.ts';
import type { Cell } from '../../bench/cell.ts';
import { groupBy } from '../../bench/maps.ts';
import { readAttemptAsMade, readAttemptStatus } from '../../evidence/attempts.ts';
import { costOf } from '../../evidence/cost.ts';
import type { Attempt } from '../../evidence/documents.ts';
import { expectedInputs } from '../../evidence/drive-key.ts';
import { upgradedInputs } from '../../evidence/exact-digests.ts';
import { bestVerdict } from '../../evidence/verdicts.ts';
import { mean } from '../statistics.ts';
import type { RoundResults } from './alarm.ts';

export interface Scored {
  state: 'scored';
  bug: string;
  /** The bug, with the ticket, the baseline and the tests that it had then. */
  task: string;
  isSolved: boolean;
  cost: number | null;
  attempt: Attempt;
  /** Those of its drive's key. */
  inputs: Inputs;
}

export interface Unscored {
  state: 'pending' | 'interrupted' | 'unscored';
  reason?: string;
}

export function readOutcome(cell: Cell): (Scored | Unscored)[] {
  const current = readAttemptStatus(cell, (recorded) => expectedInputs(cell, recorded));
  const stored = current?.status === 'usable' ? current : readAttemptAsMade(cell);
  if (!stored) return [];
  if (stored.status === 'pending' || stored.status === 'interrupted')
    return [{ state: stored.status, reason: stored.attempt.reason }];
  if (stored.status !== 'usable') return [{ state: 'unscored' }];
  const { entry, attempt } = stored;
  const verdict = bestVerdict(cell.bug, entry);
  if (!verdict?.quality) return [{ state: 'unscored' }];
  const inputs = upgradedInputs(cell.candidate, entry, attempt);
  const { oracle, settings } = verdict.key.inputs;
  const version = digestOf([inputs.prompt, inputs.baseline, oracle, settings, verdict.commits.fix]);
  return [
    {
      state: 'scored',
      bug: cell.bug.name,
      task: `${cell.bug.name} ${version}`,
      isSolved: verdict.quality === 'solved',
      cost: costOf(attempt, cell.candidate).usd,
      attempt,
      inputs,
    },
  ];
}

export function resultsBy(name: 'bug' | 'task', scored: Scored[]): RoundResults {
  const results: RoundResults = new Map();
  for (const [key, own] of groupBy(scored, (one) => one[name])) {
    const passes = own.filter(({ isSolved }) => isSolved).length;
    results.set(key, { passes, trials: own.length, cost: meanCost(own) });
  }
  return results;
}

export function meanCost(priced: { cost: number | null }[]): number | null {
  const costs = priced.flatMap(({ cost }) => cost ?? []);
  return costs.length > 0 && costs.length === priced.length ? mean(costs) : null;
}
