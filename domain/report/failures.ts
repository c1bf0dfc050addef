import { sha256 } from '../../cache/digest.ts';
import type { Evidence } from '../evidence/cell-state.ts';

export const FAILURE_KINDS = [
  'no_change',
  'does_not_build',
  'wrong_fix',
  'broke_other_tests',
  'hit_its_cap',
] as const;

export type FailureKind = (typeof FAILURE_KINDS)[number];

const EMPTY_PATCH = sha256('');
const BUILD_PROBLEMS = ['build-failed', 'load-error'];

export function countFailures(evidence: Evidence[]): Record<FailureKind, number> {
  const kinds = evidence.map(failureKindOf);
  const counts = FAILURE_KINDS.map((kind) => [kind, kinds.filter((one) => one === kind).length]);
  return Object.fromEntries(counts);
}

/** Why a scored cell is not solved. A cap comes first, since it explains whatever was left. */
function failureKindOf({ quality, attempt, verdict }: Evidence): FailureKind | undefined {
  if (quality !== 'failed' && quality !== 'partial') return undefined;
  if (attempt?.ended === 'timeout' || attempt?.ended === 'budget') return 'hit_its_cap';
  if (quality === 'partial') return 'broke_other_tests';
  if (attempt?.patch === EMPTY_PATCH) return 'no_change';
  return BUILD_PROBLEMS.includes(verdict?.reason ?? '') ? 'does_not_build' : 'wrong_fix';
}
