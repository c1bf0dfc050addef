import type { Evidence } from '../evidence/cell-state.ts';
import { FLAG_KINDS, type Flag } from '../evidence/documents.ts';
import { readFacts, readReview } from '../evidence/patch-notes.ts';
import { rateOf, trialsByBug } from './rates.ts';
import { median, rounded } from './statistics.ts';

/** What a candidate's solved patches are like, beyond passing the tests. */
export interface PatchFigures {
  /** As `rate`, for patches that are solved with no flag. Null until all have been looked at. */
  clean_rate: number | null;
  /** How many have a flag of each kind. */
  flagged: Record<Flag['kind'], number>;
  reviewed: number;
  accepted: number;
  /** Of those reviewed. */
  accepted_share: number | null;
  with_regression_test: number;
  median_lines: number | null;
  /** Of the real fixes for the same bugs. */
  median_real_fix_lines: number | null;
}

export function patchFiguresOf(evidence: Evidence[]): PatchFigures {
  const solved = evidence.filter(({ quality }) => quality === 'solved');
  const facts = solved.flatMap((one) => readFacts(one) ?? []);
  const reviews = solved.flatMap((one) => readReview(one) ?? []);
  const accepted = reviews.filter(({ decision }) => decision === 'accepted').length;
  const flagged = FLAG_KINDS.map((kind) => [
    kind,
    facts.filter(({ flags }) => flags.some((flag) => flag.kind === kind)).length,
  ]);
  const clean = rateOf([...trialsByBug(evidence, 'clean').values()]);
  return {
    clean_rate: facts.length === solved.length ? clean.rate : null,
    flagged: Object.fromEntries(flagged),
    reviewed: reviews.length,
    accepted,
    accepted_share: reviews.length > 0 ? rounded(accepted / reviews.length) : null,
    with_regression_test: facts.filter(({ regression_test }) => regression_test === 'works').length,
    median_lines: median(facts.map(({ footprint }) => footprint.lines)),
    median_real_fix_lines: median(facts.map(({ real_fix_footprint }) => real_fix_footprint.lines)),
  };
}
