// A few examples cannot show all of a feature. The titles of its tests name the rest, with no values.

import { isWithin } from '../../../adapters/syntax/syntax.ts';
import { type ChangedFile, readChangedFile } from '../../audit/changed-file.ts';
import { leaksIn } from '../../audit/in-text.ts';
import { isIdOf } from '../../audit/needs.ts';
import type { Solution } from '../../audit/solution.ts';

const MOST_BEHAVIOURS = 30;
const FEWEST_WORDS = 2;

/** The titles, in words, of the tests that the commit adds or changes and that judge. */
export async function findBehaviours(
  solution: Solution,
  before: Map<string, string>,
  leftOut: string[] = [],
): Promise<string[]> {
  const files = await Promise.all(
    [...solution.oracleFiles].map(([path, text]) => readChangedFile(path, before.get(path), text)),
  );
  const titles = files
    .flatMap(changedTestsOf)
    .filter((title) => !leftOut.some((id) => isIdOf(id, title)));
  const behaviours = [...new Set(titles.map(inWords))].filter(
    (text) =>
      text.split(' ').length >= FEWEST_WORDS &&
      leaksIn(text, '', { ...solution, titles: [] }).length === 0,
  );
  return behaviours.slice(0, MOST_BEHAVIOURS);
}

/** One alone is what the description or the example tells. */
export function printBehaviours(behaviours: string[] = []): string {
  if (behaviours.length < 2) return '';
  return `These cases matter:\n\n${behaviours.map((text) => `- ${text}`).join('\n')}`;
}

function changedTestsOf({ after, addedNames, addedTexts }: ChangedFile): string[] {
  const added = [...addedNames, ...addedTexts];
  return after.tests
    .filter((test) => added.some((token) => isWithin(token, [test])))
    .map(({ name }) => name);
}

/** "test_it_keeps_zero" and "TestKeepsZero" both say "keeps zero". */
function inWords(title: string): string {
  if (/\s/.test(title)) return title.replace(/\s+/g, ' ');
  return title
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|_+/g, ' ')
    .replace(/^test +(it +)?/i, '')
    .replace(/\b[A-Z](?=[a-z]|\b)/g, (letter) => letter.toLowerCase());
}
