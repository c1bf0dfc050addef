// The tests that `suite: related` runs beside the oracle's files.

import { fileStem } from '../../../adapters/syntax/syntax.ts';
import { getOrAdd, memoize } from '../../bench/maps.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import { mayHoldTests } from './inline-tests.ts';
import { LoaderIndex } from './loaders.ts';
import { subjectOfTest, testMatcher } from './names.ts';
import { pathsOf } from './roles.ts';

const searchesOf = memoize((_: Bug) => new Map<string, Promise<string[]>>());

/** The baseline's test files that load, or are named after, a file that `tree` changes. */
export function findRelatedTests(
  bug: Bug,
  { baseline }: ResolvedBug,
  tree: string,
): Promise<string[]> {
  return getOrAdd(searchesOf(bug), `${baseline} ${tree}`, () => search(bug, baseline, tree));
}

async function search(bug: Bug, baseline: string, tree: string): Promise<string[]> {
  const isTest = testMatcher(bug.settings);
  const paths = [...pathsOf(await bug.mirror.list(baseline))];
  const changes = pathsOf(await bug.mirror.changes(baseline, tree));
  const changed = paths.filter((path) => changes.has(path) && !isTest(path));
  const index = new LoaderIndex(bug.mirror, baseline, paths);
  const loaders = [...(await index.findLoadersOfAll(changed)).values()].flat();
  const loading = pathsOf(loaders.filter(({ path, byTestsOnly }) => byTestsOnly || isTest(path)));
  const names = new Set(changed.map(fileStem));
  const isNamedAfter = (path: string): boolean => isTest(path) && names.has(subjectOfTest(path));
  const holdsOwnTests = (path: string): boolean => changes.has(path) && mayHoldTests(bug, path);
  return paths.filter((path) => loading.has(path) || isNamedAfter(path) || holdsOwnTests(path));
}
