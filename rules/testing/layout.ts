import picomatch from 'picomatch';
import { ECOSYSTEMS } from '../../adapters/ecosystems/index.ts';
import type { TestSettings } from '../../manifest/types.ts';
import { remember } from '../bench/remember.ts';

const USUAL_TESTS = [
  '**/{test,tests,__tests__,testdata,__snapshots__,__mocks__,__fixtures__}/**',
  '{spec,fixtures}/**',
  '**/*.{test,spec,test-d}.*',
  '**/{test,tests}.{js,cjs,mjs,ts,py,rs}',
  '**/test.*.{md,snap}',
  '**/{test_*.py,test-*.js,conftest.py}',
  '**/*_{test,tests}.{go,py,rs,js}',
];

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

export const testMatcher = remember(
  (settings: TestSettings): Matcher => matcher(settings.tests ?? USUAL_TESTS),
);

export const configurationMatcher = remember(
  (settings: TestSettings): Matcher =>
    matcher([...ECOSYSTEMS.flatMap((ecosystem) => ecosystem.configuration), ...settings.protect]),
);
