// Rust keeps unit tests inside the source file. These functions tell the two apart.

const COMMENT = String.raw`\/\/[^\n]*|\/\*[\s\S]*?\*\/`;
const LITERAL = String.raw`r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|'(?:\\.[^']*|[^'\\])'`;
const TEST_ATTRIBUTE = String.raw`#\[(?:cfg\((?:all\()?test\b[^\]]*|(?:\w+::)*test)\]`;
const TOKEN = new RegExp(`${COMMENT}|${LITERAL}|${TEST_ATTRIBUTE}|[{[]|\\};?|[\\];]`, 'g');
const ATTRIBUTE_LINE = /^\s*(#\[.*\]|\/\/\/.*)\s*$/;

/** Where each top-level item under #[cfg(test)] or #[test] starts and ends. */
function testRanges(source: string): [start: number, end: number][] {
  const ranges: [number, number][] = [];
  let depth = 0;
  let start: number | undefined;
  for (const { 0: token, index } of source.matchAll(TOKEN)) {
    if (token.startsWith('#[') && depth === 0) start ??= withAttributesAbove(source, index);
    if (token === '{' || token === '[') depth += 1;
    if (token.startsWith('}') || token === ']') depth -= 1;
    if (start !== undefined && depth === 0 && /^[};]/.test(token)) {
      ranges.push([start, index + token.length]);
      start = undefined;
    }
  }
  return ranges;
}

function withAttributesAbove(source: string, index: number): number {
  if (source[index - 1] !== '\n') return index;
  const above = source.lastIndexOf('\n', index - 2) + 1;
  return above < index && ATTRIBUTE_LINE.test(source.slice(above, index))
    ? withAttributesAbove(source, above)
    : index;
}

export function testsIn(source: string): string[] {
  return testRanges(source).map(([start, end]) => source.slice(start, end));
}

/**
 * The code of `source` with the tests of `donor`, each in the place of one of its own where there
 * is one.
 */
export function withTestsOf(source: string, donor: string): string {
  const tests = testsIn(donor);
  const ranges = testRanges(source);
  const parts = ranges.map(
    ([start], index) => source.slice(ranges[index - 1]?.[1] ?? 0, start) + (tests[index] ?? ''),
  );
  const rest = source.slice(ranges.at(-1)?.[1] ?? 0);
  return [...parts, rest, ...tests.slice(ranges.length).map((test) => `\n${test}\n`)].join('');
}
