import { escapeRegExp } from '../text/regexp.ts';
import type { Selection } from './runner.ts';

/** What stands between the titles of a test and of the suites around it. */
export const NESTING = ' > ';

/** The names of the tests, under the file, package or class that comes before "::" in their ids. */
export function namesByOwner(ids: string[]): Map<string, string[]> {
  const names = new Map<string, string[]>();
  for (const id of ids) {
    const [owner = '', ...rest] = id.split('::');
    names.set(owner, [...(names.get(owner) ?? []), rest.join('::')]);
  }
  return names;
}

export function ownersOf(ids: string[]): string[] {
  return [...namesByOwner(ids).keys()];
}

export function namesOf(ids: string[]): string[] {
  return [...new Set([...namesByOwner(ids).values()].flat())];
}

/** A pattern for exactly this text, in JavaScript and in Go. It holds no line break and no NUL. */
export function literal(text: string): string {
  return escapeRegExp(text)
    .replaceAll('\n', '\\n')
    .replaceAll('\r', '\\r')
    .replaceAll('\0', '\\x00');
}

/**
 * For runners that filter on a test's titles joined by spaces. A " > " in an id may stand between
 * two titles or be part of one, and a suite with no title adds only a space.
 */
function fullTitlePattern(ids: string[]): string {
  const titles = namesOf(ids).map((name) => name.split(NESTING).map(literal).join(' +(?:> )?'));
  return `^ *(?:${titles.join('|')})$`;
}

/** For runners whose ids are "file::titles", and whose `match` is a pattern on full titles. */
export function narrowed(selection: Selection): Selection {
  const { ids } = selection;
  if (!ids?.length) return selection;
  return { ...selection, files: ownersOf(ids), match: fullTitlePattern(ids) };
}
