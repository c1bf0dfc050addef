import QuickLru from 'quick-lru';
import { parseSource, syntaxFor } from '../../adapters/ecosystems/index.ts';
import { type Outline, readOutline } from '../../adapters/syntax/outline.ts';
import { isWithin, type SourceFile, type Span, type Token } from '../../adapters/syntax/syntax.ts';
import { digestOf } from '../../cache/digest.ts';
import { hunksOf } from '../judge/hunks.ts';

/** A file as a commit leaves it, with what is new in it. */
export interface ChangedFile {
  path: string;
  isNew: boolean;
  /** Undefined for a template, data, or a language that we do not read. */
  source?: SourceFile;
  before: Outline;
  after: Outline;
  addedNames: Token[];
  /** Line by line: its added strings, or all that was added if it has no `source`. */
  addedTexts: Token[];
}

const NO_OUTLINE: Outline = { members: [], ownNames: new Set(), tests: [] };

/** A commit is read to choose its kind, and again for its ticket. A long file takes a second. */
const recent = new QuickLru<string, Promise<ChangedFile>>({ maxSize: 32 });

export function readChangedFile(
  path: string,
  before: string | undefined,
  after: string,
): Promise<ChangedFile> {
  const key = digestOf([path, before ?? null, after]);
  const file = recent.get(key) ?? parseChangedFile(path, before, after);
  recent.set(key, file);
  return file;
}

async function parseChangedFile(
  path: string,
  before: string | undefined,
  after: string,
): Promise<ChangedFile> {
  const text = after.includes('\0') ? '' : after;
  const lines = linesOf({ text, start: 0, end: text.length });
  const hunks = await hunksOf(path, before ?? '', text);
  const added = hunks.flatMap(({ start, added }) => lines.slice(start, start + added.length));
  const source = await parseSource(path, text);
  const isAdded = (span: Span): boolean => isWithin(span, added);
  return {
    path,
    isNew: before === undefined,
    source,
    before: await outlineOf(path, before ?? ''),
    after: await outlineOf(path, text),
    addedNames: source?.names.filter(isAdded) ?? [],
    addedTexts: source?.strings.flatMap(linesOf).filter(isAdded) ?? added,
  };
}

/** The file with only those of its additions that `keeps` holds for. */
export function narrowed(file: ChangedFile, keeps: (span: Span) => boolean): ChangedFile {
  const [addedNames, addedTexts] = [file.addedNames.filter(keeps), file.addedTexts.filter(keeps)];
  return { ...file, addedNames, addedTexts };
}

async function outlineOf(path: string, text: string): Promise<Outline> {
  const syntax = syntaxFor(path);
  return syntax ? readOutline(syntax, path, text) : NO_OUTLINE;
}

function linesOf(token: Token): Token[] {
  let start = token.start;
  return token.text.split('\n').map((text) => {
    const line = { text, start, end: start + text.length };
    start = line.end + 1;
    return line;
  });
}
