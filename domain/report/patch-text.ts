import { counted } from '../bench/words.ts';
import type { CellState } from '../evidence/cell-state.ts';
import type { Flag, Footprint, PatchFacts, RegressionTest } from '../evidence/documents.ts';
import { readFacts, readReview } from '../evidence/patch-notes.ts';

const OWN_TESTS: Record<RegressionTest, string> = {
  none: 'It left no test',
  works: 'It left a test that fails at the baseline and passes with the real fix',
  'passes-at-baseline': 'Its tests pass at the baseline too',
  'fails-with-real-fix': 'Its tests fail with the real fix',
  'not-run': 'Its tests could not be run',
};

/** The review, the flags, the footprint and the attempt's own tests. */
export function patchLines(state: CellState): string[] {
  const [facts, review] = [readFacts(state), readReview(state)];
  const reason = review?.reason ? `: ${review.reason}` : '';
  return [
    ...(review ? [`A reviewer ${review.decision} it${reason}`] : []),
    ...(facts ? [...facts.flags.map(flagText), ...extentLines(facts)] : []),
  ];
}

export function flagText({ kind, path, line, detail }: Flag): string {
  return `Flag ${kind} at ${path}:${line}: ${detail}`;
}

export function extentLines(facts: PatchFacts): string[] {
  const [own, real] = [facts.footprint, facts.real_fix_footprint].map(footprintText);
  return [`It changes ${own}; the real fix: ${real}`, OWN_TESTS[facts.regression_test]];
}

function footprintText({ files, lines }: Footprint): string {
  return `${counted(files, 'file')} and ${counted(lines, 'line')}`;
}
