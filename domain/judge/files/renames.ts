import {
  type Declaration,
  isWithin,
  replaceSpans,
  type SourceFile,
  type Span,
  type Token,
} from '../../../adapters/syntax/syntax.ts';

/** Old name to new. */
export type Renames = Map<string, string>;

/** Below this share of common words, two declarations are not the same one. */
const LEAST_LIKENESS = 0.5;

/** What stands before a test library's own function, which no rename in the source touches. */
const TEST_RECEIVER =
  /(\b([aA]ssert\w*|expect|require|should|pytest|t|tb)|\)\s*(\.(to|not|be))+)\s*\.\s*$/;

interface Named {
  name: string;
  kind: string;
  isPrivate: boolean;
  words: Set<string>;
}

/** A patch's changes to the source, and its own version of the tests that it changed. */
export interface RenameEvidence {
  before: SourceFile[];
  after: SourceFile[];
  ownTests: string;
}

/**
 * The names that the source declared and no longer holds, each with the new declaration that is
 * most like it. A public name counts only if the patch's own tests follow it: otherwise the patch
 * has simply broken its callers.
 */
export function findRenames({ before, after, ownTests }: RenameEvidence): Renames {
  const renames: Renames = new Map();
  const added = onlyIn(after, before);
  const followed = wordsOf(ownTests);
  for (const old of onlyIn(before, after)) {
    // An overloaded name is declared several times.
    if (renames.has(old.name)) continue;
    const match = likeliest(
      old,
      added.filter(({ name }) => ![...renames.values()].includes(name)),
    );
    if (match && (old.isPrivate || followed.has(match.name))) renames.set(old.name, match.name);
  }
  return renames;
}

/** A file's text with the renames made: in all of it, or only in its inline tests. */
export function withRenames(
  source: SourceFile,
  renames: Renames,
  options: { onlyInlineTests: boolean; ownTests: string },
): string {
  const isTest = (span: Span): boolean =>
    !options.onlyInlineTests || isWithin(span, source.inlineTests);
  const own = new Set(
    options.onlyInlineTests ? [] : source.declarations.filter(isFunction).map(({ name }) => name),
  );
  const names = source.names.filter(({ text }) => renames.has(text) && !own.has(text));
  const renamed = names
    .filter(({ start }) => !TEST_RECEIVER.test(source.text.slice(Math.max(0, start - 40), start)))
    .map((token) => ({ ...token, text: renames.get(token.text) ?? token.text }));
  const strings = source.strings.flatMap(
    (token) => renamedString(token, renames, options.ownTests) ?? [],
  );
  return replaceSpans(source.text, [...renamed, ...strings].filter(isTest));
}

export function withRenamedWords(text: string, renames: Renames): string {
  return text.replace(/[\w$]+/g, (word) => renames.get(word) ?? word);
}

function isFunction({ kind }: Declaration): boolean {
  return /function|method/.test(kind);
}

/** Such as the target of a mock. Only if the patch's own tests write it so too. */
function renamedString(token: Token, renames: Renames, ownTests: string): Token | undefined {
  if (/\s/.test(token.text)) return undefined;
  const text = withRenamedWords(token.text, renames);
  const isFollowed = ownTests.includes(`'${text}'`) || ownTests.includes(`"${text}"`);
  return text !== token.text && isFollowed ? { ...token, text } : undefined;
}

/** The declarations of `files` whose name is nowhere in the code of `others`. */
function onlyIn(files: SourceFile[], others: SourceFile[]): Named[] {
  const isGone = (name: string): boolean => !others.some(({ ofCode }) => ofCode.names.has(name));
  const declared = files.flatMap(({ text, declarations }) =>
    declarations.map((one) => ({ ...one, words: wordsOf(text.slice(one.start, one.end)) })),
  );
  return declared.filter(({ name }) => isGone(name));
}

function likeliest(old: Named, added: Named[]): Named | undefined {
  const sameKind = added.filter(({ kind }) => kind === old.kind);
  const [best] = sameKind.toSorted((left, right) => likeness(old, right) - likeness(old, left));
  return best && (sameKind.length === 1 || likeness(old, best) >= LEAST_LIKENESS)
    ? best
    : undefined;
}

/** Dice's coefficient. */
function likeness(left: Named, right: Named): number {
  const shared = [...left.words].filter((word) => right.words.has(word)).length;
  return (2 * shared) / (left.words.size + right.words.size);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.match(/[\w$]+/g));
}
