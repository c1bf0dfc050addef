import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { inlineTestTexts, withInlineTestsOf } from '../../../adapters/syntax/inline-tests.ts';
import { type Edits, textFile } from '../../../adapters/system/folders.ts';
import type { Bug } from '../../bench/project.ts';
import { findMovedCode } from './moved-code.ts';
import { testMatcher } from './names.ts';

/** Whether a file may be source and tests at once. */
export function mayHoldTests({ settings }: Pick<Bug, 'settings'>, path: string): boolean {
  return syntaxFor(path)?.findInlineTests !== undefined && !testMatcher(settings)(path);
}

/** Where a patch has the inline tests of a file, if it has taken them elsewhere. */
export type Homes = Map<string, string>;

/** They go with the code that they test, unless the patch has left them where they were. */
export async function findHomes(bug: Bug, baseline: string, tree: string): Promise<Homes> {
  const changes = await bug.mirror.changes(baseline, tree);
  if (changes.filter(({ path }) => mayHoldTests(bug, path)).length < 2) return new Map();
  const moves = (await findMovedCode(bug.mirror, baseline, tree)).filter(
    ({ from, to, rest }) =>
      mayHoldTests(bug, from) && mayHoldTests(bug, to) && !rest?.inlineTests.length,
  );
  return new Map(moves.map(({ from, to }) => [from, to]));
}

/**
 * Gives each of `paths` the inline tests that it has in the tree `donor`, and keeps its code: that
 * in `edits`, or else the baseline's. Returns the paths whose tests this changed.
 */
export async function copyInlineTests(
  repository: Repository,
  edits: Edits,
  paths: string[],
  { homes = new Map(), ...trees }: { baseline: string; donor: string; homes?: Homes },
): Promise<string[]> {
  const originals = await repository.texts(trees.baseline, paths);
  const donors = await repository.texts(trees.donor, [...paths, ...homes.keys()]);
  for (const [from, to] of homes) donors.set(to, donors.get(from) ?? '').delete(from);
  const changed: string[] = [];
  for (const path of paths.filter((one) => edits.get(one) !== null)) {
    const source = await parseSource(
      path,
      edits.get(path)?.content.toString() ?? originals.get(path) ?? '',
    );
    const donor = await parseSource(path, donors.get(path) ?? '');
    const text = source && donor && withInlineTestsOf(source, donor);
    if (text === undefined || text === source?.text) continue;
    edits.set(path, textFile(text));
    changed.push(path);
  }
  return changed;
}

export async function readInlineTests(path: string, text = ''): Promise<string> {
  const source = await parseSource(path, text);
  return source ? inlineTestTexts(source).join('\n') : '';
}
