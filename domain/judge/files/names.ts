import picomatch from 'picomatch';
import { ECOSYSTEMS, isDependencyFile } from '../../../adapters/ecosystems/index.ts';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import { fileStem } from '../../../adapters/syntax/syntax.ts';
import type { TestSettings } from '../../../manifest/types.ts';
import { memoize } from '../../bench/maps.ts';

const USUAL_TESTS = [
  '**/{test,tests}/**',
  '{spec,fixtures}/**',
  '**/*.{test,spec,test-d}.*',
  '**/*.{snap,golden}',
  ...ECOSYSTEMS.flatMap(({ tests }) => tests),
];

/** No source loads these, so their name is enough. */
const ONLY_TESTS = ['{test,tests}/**', ...ECOSYSTEMS.flatMap(({ onlyTests }) => onlyTests)];

const TEST_SETTINGS = ECOSYSTEMS.flatMap(({ testSettings }) => testSettings);

export type Matcher = (path: string) => boolean;

/** A glob that names a folder covers what is in it. */
export function matcher(globs: string[]): Matcher {
  if (globs.length === 0) return () => false;
  const patterns = globs
    .map((glob) => glob.replace(/^\.\/|\/$/g, ''))
    .flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(patterns, { dot: true });
  return (path) => matches(path);
}

export const testMatcher = memoize(
  (settings: TestSettings): Matcher => matcher(settings.tests ?? USUAL_TESTS),
);

/** Files that say how the project is built, installed or tested. */
export const configurationMatcher = matcher([
  ...ECOSYSTEMS.flatMap(({ configuration, toolFiles }) => [...configuration, ...toolFiles]),
  ...TEST_SETTINGS,
]);

/** What an attempt may change only if the real fix did. */
export const protectedMatcher = memoize(
  (settings: TestSettings): Matcher =>
    matcher([...ECOSYSTEMS.flatMap(({ toolFiles }) => toolFiles), ...settings.protect]),
);

/** What is a test whatever loads it. The manifest's own `tests` always are. */
export const certainTestMatcher = memoize(
  (settings: TestSettings): Matcher =>
    matcher([...(settings.tests ?? ONLY_TESTS), ...TEST_SETTINGS]),
);

const TESTING_NAME =
  /(^|[/_.-])(test(s|ing|utils?|helpers?|kit|lib|support|data|env)?|mocks?|fixtures?|snapshots?|golden)([/_.-]|$)/i;

/** Such as test-utils/, internal/testutil/, fixtures/ or testing.py. */
export function isNamedForTesting(path: string): boolean {
  return TESTING_NAME.test(path);
}

/** Benchmarks, examples and scripts borrow the tests' helpers, and are not the product. */
export function isBesideProduct(path: string): boolean {
  return /(^|\/)(bench(es|marks?)?|examples?|scripts|docs?)\//.test(path);
}

/** A fix updates these beside its code. A test that reads one does not make it a fixture. */
export function isDocument(path: string): boolean {
  return /^(readme|change|history|news|licen[cs]e)[^/]*$|^docs?\//i.test(path);
}

/** Code, templates, data or the product's settings: no document, and nothing for a tool. */
export function isSourceFile(path: string): boolean {
  if (configurationMatcher(path) || path.endsWith('.d.ts')) return false;
  return isCodeFile(path) || !(isDocument(path) || isDependencyFile(path) || path.startsWith('.'));
}

/** The name of the file that a test is named after, such as "parse" for test_parse.py. */
export function subjectOfTest(path: string): string {
  return fileStem(path).replace(/^test[_-]|[._-](tests?|spec)$|Tests?$/, '');
}
