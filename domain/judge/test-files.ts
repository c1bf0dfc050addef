import picomatch from 'picomatch';
import { ECOSYSTEMS } from '../../adapters/ecosystems/index.ts';
import type { TestSettings } from '../../manifest/types.ts';
import { memoize } from '../bench/maps.ts';

const USUAL_TESTS = [
  '**/{test,tests}/**',
  '{spec,fixtures}/**',
  '**/*.{test,spec,test-d}.*',
  ...ECOSYSTEMS.flatMap(({ tests }) => tests),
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

export const testMatcher = memoize(
  (settings: TestSettings): Matcher => matcher(settings.tests ?? USUAL_TESTS),
);

export const configurationMatcher = memoize(
  (settings: TestSettings): Matcher =>
    matcher([...ECOSYSTEMS.flatMap((ecosystem) => ecosystem.configuration), ...settings.protect]),
);
