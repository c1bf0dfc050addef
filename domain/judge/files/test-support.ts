// Files that only tests load, and that nothing else marks as the tests' own.

import { posix } from 'node:path';
import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug, Side } from '../../bench/resolved-bug.ts';
import type { LoaderIndex } from './loaders.ts';
import { testMatcher } from './names.ts';
import { openRoles, pathsOf } from './roles.ts';

/**
 * Those of a patch's `source` files that cannot hold a fix. If a test passes only with the edit to
 * one, that edit has weakened the test.
 */
export async function findUnrelatedToFix(
  bug: Bug,
  resolved: ResolvedBug,
  source: string[],
): Promise<string[]> {
  const ofFix = pathsOf(await bug.mirror.changes(resolved.baseline, resolved.reference));
  const edited = source.filter((path) => !ofFix.has(path));
  return findUnrelated(bug, resolved, edited, [...ofFix]);
}

/** Those of the real fix's `source` files that cannot hold it, and in which it adds a name for its tests. */
export async function findExtendedHelpers(
  bug: Bug,
  trees: Record<Side, string>,
  source: string[],
): Promise<string[]> {
  const { loaders } = await openRoles(bug, trees);
  const before = await bug.mirror.texts(trees.baseline, source);
  const extended: string[] = [];
  for (const path of source) {
    const old = await parseSource(path, before.get(path) ?? '');
    const declared = (await loaders.read(path))?.declarations ?? [];
    if (declared.some(({ name }) => !old?.ofCode.names.has(name))) extended.push(path);
  }
  return findUnrelated(
    bug,
    trees,
    extended,
    source.filter((path) => !extended.includes(path)),
  );
}

/** Those of `paths` that only tests load or mention, and that load neither the rest nor `others`. */
async function findUnrelated(
  bug: Bug,
  trees: Record<Side, string>,
  paths: string[],
  others: string[],
): Promise<string[]> {
  const roles = await openRoles(bug, trees);
  const isReadable = (path: string): boolean => roles.isData(path) || syntaxFor(path) !== undefined;
  const support = (await roles.findTestSupport(paths)).filter(isReadable);
  if (support.length === 0) return [];

  const changed = [...others, ...paths].filter((path) => !support.includes(path));
  const callers = await findCallers(bug, roles.loaders, changed);
  const unrelated: string[] = [];
  for (const path of support.filter((one) => !callers.has(one))) {
    const mentioning = await bug.mirror.findFiles(trees.fix, [posix.basename(path)]);
    // The loaders of code are known. Any other file, such as a template, may load it unseen.
    if (mentioning.every((one) => syntaxFor(one) || testMatcher(bug.settings)(one)))
      unrelated.push(path);
  }
  return unrelated;
}

/** What loads any of `paths`, at any distance. */
async function findCallers(bug: Bug, loaders: LoaderIndex, paths: string[]): Promise<Set<string>> {
  const reached = new Set(paths);
  for (let nearest = paths; nearest.length > 0; ) {
    const found = [...(await loaders.findLoadersOfAll(nearest)).values()].flat();
    nearest = [...pathsOf(found)].filter(
      (path) => !reached.has(path) && !testMatcher(bug.settings)(path),
    );
    for (const path of nearest) reached.add(path);
  }
  return reached;
}
