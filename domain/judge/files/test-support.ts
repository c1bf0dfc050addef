import { posix } from 'node:path';
import { syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { LoaderIndex } from './loaders.ts';
import { testMatcher } from './names.ts';
import { openRoles, pathsOf } from './roles.ts';

/**
 * Those of a patch's `source` files that cannot hold a fix. Only tests load or mention them, and
 * they load nothing else that the patch or the real fix changed. So if a test passes only with the
 * edit to one, that edit has weakened the test.
 */
export async function findUnrelatedToFix(
  bug: Bug,
  resolved: ResolvedBug,
  source: string[],
): Promise<string[]> {
  const roles = await openRoles(bug, resolved);
  const isReadable = (path: string): boolean => roles.isData(path) || syntaxFor(path) !== undefined;
  const support = (await roles.findTestSupport(source)).filter(isReadable);
  if (support.length === 0) return [];

  const ofFix = pathsOf(await bug.mirror.changes(resolved.baseline, resolved.reference));
  const changed = [...ofFix, ...source].filter((path) => !support.includes(path));
  const callers = await findCallers(bug, roles.loaders, changed);
  const unrelated: string[] = [];
  for (const path of support.filter((one) => !callers.has(one))) {
    const mentioning = await bug.mirror.findFiles(resolved.fix, [posix.basename(path)]);
    // The loaders of code are known. Any other file, such as a template, may load it unseen.
    const isMentioned = mentioning.some(
      (one) => !syntaxFor(one) && !testMatcher(bug.settings)(one),
    );
    if (!isMentioned) unrelated.push(path);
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
