import type { Candidate } from '../../domain/bench/candidates.ts';
import { memoize } from '../../domain/bench/maps.ts';
import { readAttempt } from '../../domain/evidence/attempts.ts';
import { costOf } from '../../domain/evidence/cost.ts';
import type { CellPlan } from './approval.ts';

/**
 * What a plan is likely to cost, from this bench's past attempts. Null if one of its candidates has
 * none.
 */
export function estimateCost(plan: CellPlan): number | null {
  const means = plan.offers.map((offer) => meanCost(offer.task.subject.candidate));
  return means.includes(null) ? null : means.reduce<number>((sum, mean) => sum + (mean ?? 0), 0);
}

const meanCost = memoize((candidate: Candidate): number | null => {
  const { ledger } = candidate.bench;
  const below = (path: string): string[] => ledger.children(path).map((name) => `${path}/${name}`);
  const bugs = ledger.children('').flatMap(below);
  const entries = bugs
    .flatMap((bug) => below(`${bug}/${candidate.key}`))
    .flatMap((slot) => ledger.slot(slot).entries);
  const costs = entries
    .flatMap((entry) => readAttempt(entry) ?? [])
    .filter(
      ({ ended, key }) =>
        ended !== 'pending' && ended !== 'interrupted' && key.inputs.model === candidate.model,
    )
    .flatMap((attempt) => costOf(attempt, candidate).usd ?? []);
  return costs.length > 0 ? costs.reduce((sum, cost) => sum + cost, 0) / costs.length : null;
});
