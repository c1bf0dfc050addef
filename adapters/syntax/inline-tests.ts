import { replaceSpans, type SourceFile, type Token } from './syntax.ts';

export function inlineTestTexts({ text, inlineTests }: SourceFile): string[] {
  return inlineTests.map(({ start, end }) => text.slice(start, end));
}

/** The code of `source` with the inline tests of `donor`, each in the place of one of its own if it can. */
export function withInlineTestsOf(source: SourceFile, donor: SourceFile): string {
  const scopes = new Set([...source.inlineTests, ...donor.inlineTests].map(({ scope }) => scope));
  return replaceSpans(
    source.text,
    [...scopes].flatMap((scope) => replacementsIn(scope, source, donor)),
  );
}

function replacementsIn(scope: string, source: SourceFile, donor: SourceFile): Token[] {
  const own = source.inlineTests.filter((test) => test.scope === scope);
  const wanted = donor.inlineTests
    .filter((test) => test.scope === scope)
    .map(({ start, end }) => donor.text.slice(start, end));
  const replaced = own.map((test, index) => ({ ...test, text: wanted[index] ?? '' }));
  const added = wanted
    .slice(own.length)
    .map((test) => `\n${test}\n`)
    .join('');
  const end = scope === '' ? source.text.length : source.scopeEnds.get(scope);
  return added && end !== undefined ? [...replaced, { start: end, end, text: added }] : replaced;
}
