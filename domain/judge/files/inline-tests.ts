import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import { type Edits, textFile } from '../../../adapters/folders.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { inlineTestTexts, withInlineTestsOf } from '../../../adapters/syntax/inline-tests.ts';
import type { Bug } from '../../bench/project.ts';
import { testMatcher } from './names.ts';

/** Whether a file may be source and tests at once. */
export function mayHoldTests({ settings }: Pick<Bug, 'settings'>, path: string): boolean {
  return syntaxFor(path)?.findInlineTests !== undefined && !testMatcher(settings)(path);
}

/** Where a patch has the inline tests of a file, if it has taken them elsewhere. */
export type Homes = Map<string, string>;

/** They move with their file, or go to a new one with the code that they test. */
export async function findHomes(bug: Bug, baseline: string, tree: string): Promise<Homes> {
  const { mirror } = bug;
  const changed = (await mirror.changes(baseline, tree)).map(({ path }) => path);
  const paths = changed.filter((path) => mayHoldTests(bug, path));
  if (paths.length < 2) return new Map();
  const homes = new Map(
    [...(await mirror.moves(baseline, tree))].filter(
      ([from, to]) => paths.includes(from) && paths.includes(to),
    ),
  );
  const before = await readNamesInTests(mirror, baseline, paths);
  const after = await readNamesInTests(mirror, tree, paths);
  for (const [path, names] of before) {
    if (after.has(path) || homes.has(path)) continue;
    const isHome = ([other, own]: [string, string[]]): boolean =>
      !before.has(other) && names.every((name) => own.includes(name));
    const [home] = [...after].find(isHome) ?? [];
    if (home) homes.set(path, home);
  }
  return homes;
}

/** For each of `paths` that holds tests. */
async function readNamesInTests(
  repository: Repository,
  tree: string,
  paths: string[],
): Promise<Map<string, string[]>> {
  const names = new Map<string, string[]>();
  for (const [path, text] of await repository.texts(tree, paths)) {
    const source = await parseSource(path, text);
    if (source?.inlineTests.length) names.set(path, [...source.ofTests.names]);
  }
  return names;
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
