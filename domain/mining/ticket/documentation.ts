import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import { type DocComment, readDocComments } from '../../../adapters/syntax/doc-comments.ts';
import { wholeWord } from '../../../adapters/text/regexp.ts';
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
const MOST_TEXT = 7000;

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

/** The comments that a commit writes for the public names which its tests use. */
export async function readAddedDocComments(
  { mirror }: Bug,
  { baseline, reference }: ResolvedBug,
  { paths, oracleText }: Solution,
): Promise<string[]> {
  const before = await mirror.texts(baseline, paths);
  const paragraphs: string[] = [];
  for (const [path, text] of await mirror.texts(reference, paths)) {
    const syntax = syntaxFor(path);
    if (!syntax) continue;
    const old = await readDocComments(syntax, path, before.get(path) ?? '');
    for (const comment of await readDocComments(syntax, path, text)) {
      const added = wholeWord(comment.name).test(oracleText) && addedTo(comment, old);
      if (added) paragraphs.push(`\x60${comment.name}\x60: ${added}`);
    }
  }
  return paragraphs;
}

/** Its lines that no earlier comment of that name has. */
function addedTo({ name, text }: DocComment, old: DocComment[]): string {
  const known = lettersOf(old.filter((one) => one.name === name).map((one) => one.text));
  if (!known) return text;
  const added = text.split('\n').filter((line) => !known.includes(lettersOf([line])));
  return added.join('\n').trim();
}

/** A table that is aligned anew, or a paragraph that is wrapped anew, has the same words. */
function saysMore({ added, removed }: Hunk): boolean {
  return !lettersOf(removed).includes(lettersOf(added));
}

function lettersOf(lines: string[]): string {
  return lines.join('').replace(/[^\p{L}\d]/gu, '');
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
  const shown = kept.filter((one, index) => !isHeading(one) || !isHeading(kept[index + 1] ?? '# '));
  if (shown.length === 0) return '';
  return `The documentation will say:\n\n${codeBlock(shown.join('\n\n'))}`;
}

function isHeading(paragraph: string): boolean {
  return HEADING.test(paragraph) && !paragraph.includes('\n');
}
