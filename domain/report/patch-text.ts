import { counted } from '../bench/words.ts';
import type { CellState } from '../evidence/cell-state.ts';
import type { Flag, Footprint, PatchFacts, RegressionTest } from '../evidence/documents.ts';
import { readFacts, readReview } from '../evidence/patch-notes.ts';
import { type Words, wordsOf } from './wording.ts';

/** The review, the flags, the footprint and the attempt's own tests. */
export function patchLines(state: CellState): string[] {
  const facts = readFacts(state);
  return [...findingLines(state), ...(facts ? extentLines(facts, wordsOf([state.cell.bug])) : [])];
}

/** The review and the flags. */
export function findingLines(state: CellState): string[] {
  const review = readReview(state);
  const reason = review?.reason ? `: ${review.reason}` : '';
  return [
    ...(review ? [`A reviewer ${review.decision} it${reason}`] : []),
    ...(readFacts(state)?.flags.map(flagText) ?? []),
  ];
}

export function flagText({ kind, path, line, detail }: Flag): string {
  return `Flag ${kind} at ${path}:${line}: ${detail}`;
}

export function extentLines(facts: PatchFacts, words: Words): string[] {
  const [own, real] = [facts.footprint, facts.real_fix_footprint].map(footprintText);
  return [
    `It changes ${own}; the real ${words.change}: ${real}`,
    ownTestsText(facts.regression_test, words),
  ];
}

function ownTestsText(result: RegressionTest, { change }: Words): string {
  const texts: Record<RegressionTest, string> = {
    none: 'It left no test',
    works: `It left a test that fails at the baseline and passes with the real ${change}`,
    'passes-at-baseline': 'Its tests pass at the baseline too',
    'fails-with-real-fix': `Its tests fail with the real ${change}`,
    'not-run': 'Its tests could not be run',
  };
  return texts[result];
}

function footprintText({ files, lines }: Footprint): string {
  return `${counted(files, 'file')} and ${counted(lines, 'line')}`;
}
