import { leaksIn } from '../../audit/in-text.ts';
import type { Solution } from '../../audit/solution.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import { type Hunk, hunksOf } from '../../judge/hunks.ts';
import { codeBlock } from '../../report/markup.ts';
import { isChangelog } from './changelog.ts';

/** Markup for documents, manual pages, and plain text in a folder of documents. */
const DOCUMENT = /\.(mdx?|markdown|rst|adoc|[1-8])$|(^|\/)docs?\/.*\.txt$/i;
const HEADING = /^#{1,6} /;
const FENCE = /^\s*(```|~~~)/;
const MOST_TEXT = 4000;

/** The paragraphs that a commit adds to documents other than the changelog. */
export async function readAddedDocumentation(
  { mirror }: Bug,
  { baseline, reference }: ResolvedBug,
): Promise<string[]> {
  const paths = (await mirror.changes(baseline, reference))
    .map(({ path }) => path)
    .filter((path) => DOCUMENT.test(path) && !isChangelog(path));
  const [before, after] = [
    await mirror.texts(baseline, paths),
    await mirror.texts(reference, paths),
  ];
  const paragraphs: string[] = [];
  for (const [path, text] of after) {
    const hunks = await hunksOf(path, before.get(path) ?? '', text);
    paragraphs.push(...hunks.filter(saysMore).flatMap(paragraphsOf));
  }
  return [...new Set(paragraphs)];
}

/** A table that is aligned anew, or a paragraph that is wrapped anew, has the same words. */
function saysMore({ added, removed }: Hunk): boolean {
  const lettersOf = (lines: string[]): string => lines.join('').replace(/[^\p{L}\d]/gu, '');
  return !lettersOf(removed).includes(lettersOf(added));
}

/** Under the heading that they were added to. A block of code is one paragraph. */
function paragraphsOf({ lines, start, added }: Hunk): string[] {
  const hasHeading = HEADING.test(added.find((line) => line.trim()) ?? '');
  const heading = hasHeading ? '' : lines.slice(0, start).findLast((line) => HEADING.test(line));
  const paragraphs = [heading ?? '', ''];
  let isInCode = lines.slice(0, start).filter((line) => FENCE.test(line)).length % 2 === 1;
  for (const line of added) {
    if (FENCE.test(line)) isInCode = !isInCode;
    if (line.trim() === '' && !isInCode) paragraphs.push('');
    else paragraphs.push(`${paragraphs.pop()}${line.trimEnd()}\n`);
  }
  return paragraphs.map((paragraph) => paragraph.trimEnd()).filter(Boolean);
}

/** As many of the paragraphs as fit, less those that would give something away beside `rest`. */
export function printDocumentation(paragraphs: string[], rest: string, solution: Solution): string {
  const kept: string[] = [];
  for (const paragraph of paragraphs) {
    const text = [...kept, paragraph].join('\n\n');
    const namesFile = solution.paths.some((path) => paragraph.includes(path));
    const leaks = leaksIn(`${rest}\n${text}`, '', solution);
    if (text.length <= MOST_TEXT && !namesFile && leaks.length === 0) kept.push(paragraph);
  }
  if (kept.every((paragraph) => HEADING.test(paragraph) && !paragraph.includes('\n'))) return '';
  return `The documentation will say:\n\n${codeBlock(kept.join('\n\n'))}`;
}
