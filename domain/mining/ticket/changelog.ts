import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import { hunksOf } from '../../judge/hunks.ts';

const CHANGELOG =
  /(^|\/)(changes|change[-_]?log|history|news|release[-_]?notes)(\.(md|rst|txt|adoc))?$/i;
const FRAGMENT =
  /(^|\/)(\.changeset|change(log|s)(\.d)?|news(fragments|\.d)?|releasenotes\/notes|unreleased)\/(?!README)[^/]+$/i;

/** Headings, their underlines, a changeset's front matter, and targets of links. */
const NO_ENTRY =
  /^\s*(#.*|[-=~^*]{3,}|["']?[@\w/.-]+["']?: (patch|minor|major)|\.\. .*|\[.*\]: .*|(version |v)?\d+\.\d.{0,25}|unreleased.*|released .*|\w+:)\s*$/gim;
const BULLET = /^\s*[-*+] +/m;

/** More entries at once are those of a whole release. */
const MOST_ENTRIES = 3;

/** What the fix adds to a changelog, a changeset or a news fragment, as Markdown. */
export async function readChangelogEntry(
  { mirror }: Bug,
  { baseline, fix }: ResolvedBug,
): Promise<string> {
  const paths = (await mirror.changes(baseline, fix)).map(({ path }) => path).filter(isChangelog);
  const [before, after] = [await mirror.texts(baseline, paths), await mirror.texts(fix, paths)];
  for (const [path, text] of after) {
    const hunks = await hunksOf(path, before.get(path) ?? '', text);
    const entry = entryIn(hunks.flatMap(({ added }) => added).join('\n'));
    if (entry) return entry;
  }
  return '';
}

export function isChangelog(path: string): boolean {
  return (CHANGELOG.test(path) || FRAGMENT.test(path)) && !isCodeFile(path);
}

export function entryIn(added: string): string {
  const entries = added
    .replace(NO_ENTRY, '')
    .split(BULLET)
    .map((entry) => unwrapped(fromRestructuredText(entry)))
    .filter(Boolean);
  return entries.length > MOST_ENTRIES ? '' : entries.join('\n\n');
}

function unwrapped(text: string): string {
  const paragraphs = text.trim().split(/\n\s*\n/);
  return paragraphs.map((paragraph) => paragraph.replace(/\s+/g, ' ').trim()).join('\n\n');
}

function fromRestructuredText(text: string): string {
  return text
    .replace(/,?\s*:(issue|pr|ghsa|gh|user|cve):`[^`]*`/g, '')
    .replace(/:[\w:]+:`(?:~[\w.]*\.)?([^`<]*?)(?: *<[^`]*>)?`/g, '`$1`')
    .replaceAll('``', '`');
}
