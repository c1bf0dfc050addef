// The counts that summary.json had before it had causes. Scripts read them, so they keep their meaning.

import type { Evidence } from '../evidence/cell-state.ts';
import { plainCauseOf } from './why/cause.ts';

const FAILURE_KINDS = [
  'no_change',
  'does_not_build',
  'wrong_fix',
  'broke_other_tests',
  'hit_its_cap',
] as const;

export type FailureKind = (typeof FAILURE_KINDS)[number];

export function countFailures(evidence: Evidence[]): Record<FailureKind, number> {
  const kinds = evidence.map(failureKindOf);
  const counts = FAILURE_KINDS.map((kind) => [kind, kinds.filter((one) => one === kind).length]);
  return Object.fromEntries(counts);
}

function failureKindOf(evidence: Evidence): FailureKind | undefined {
  const { quality } = evidence;
  if (quality !== 'failed' && quality !== 'partial') return undefined;
  const cause = plainCauseOf(evidence);
  if (cause === 'cap') return 'hit_its_cap';
  if (quality === 'partial') return 'broke_other_tests';
  if (cause === 'no-change') return 'no_change';
  return cause === 'does-not-build' ? 'does_not_build' : 'wrong_fix';
}
