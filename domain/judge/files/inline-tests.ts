import { parseSource, syntaxFor } from '../../../adapters/ecosystems/index.ts';
import { type Edits, textFile } from '../../../adapters/folders.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { inlineTestTexts, withInlineTestsOf } from '../../../adapters/syntax/inline-tests.ts';
import type { SourceFile } from '../../../adapters/syntax/syntax.ts';
import type { Bug } from '../../bench/project.ts';
import { testMatcher } from './names.ts';

/** Whether a file may be source and tests at once. */
export function mayHoldTests({ settings }: Pick<Bug, 'settings'>, path: string): boolean {
  return syntaxFor(path)?.findInlineTests !== undefined && !testMatcher(settings)(path);
}

/** Where a patch has the inline tests of a file, if it has taken them elsewhere. */
export type Homes = Map<string, string>;

/** They move with their file, or go to the new one that has most of its code. */
export async function findHomes(bug: Bug, baseline: string, tree: string): Promise<Homes> {
  const { mirror } = bug;
  const changed = (await mirror.changes(baseline, tree)).map(({ path }) => path);
  const paths = changed.filter((path) => mayHoldTests(bug, path));
  if (paths.length < 2) return new Map();
  const moves = [...(await mirror.moves(baseline, tree))];
  const homes = new Map(moves.filter((move) => move.every((path) => paths.includes(path))));
  const [before, after] = [
    await parseAll(mirror, baseline, paths),
    await parseAll(mirror, tree, paths),
  ];
  const added = after.filter(({ path }) => !before.some((old) => old.path === path));
  for (const old of before) {
    const now = after.find(({ path }) => path === old.path);
    if (homes.has(old.path) || now?.inlineTests.length || (now && hasMostOf(old, now))) continue;
    const home = added.find((file) => hasMostOf(old, file));
    if (home) homes.set(old.path, home.path);
  }
  return homes;
}

function hasMostOf({ declarations }: SourceFile, other: SourceFile): boolean {
  const names = new Set(other.declarations.map(({ name }) => name));
  return declarations.filter(({ name }) => names.has(name)).length > declarations.length / 2;
}

/** Those of `paths` that `tree` has, in a language that we read. */
export async function parseAll(
  repository: Repository,
  tree: string,
  paths: string[],
): Promise<SourceFile[]> {
  const texts = await repository.texts(tree, paths);
  const files = await Promise.all([...texts].map(([path, text]) => parseSource(path, text)));
  return files.filter((file) => file !== undefined);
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
