import { isDependencyFile, settingsFileFor } from '../../../adapters/ecosystems/index.ts';
import type { SettingsFile } from '../../../adapters/ecosystems/settings.ts';
import type { Repository } from '../../../adapters/git/repository.ts';
import { type Edits, textFile } from '../../../adapters/system/folders.ts';
import type { Bug } from '../../bench/project.ts';
import { changesDependencies, type ResolvedBug, type Side } from '../../bench/resolved-bug.ts';
import type { Judgement } from '../../evidence/documents.ts';
import { restoreDoctests } from './doctests.ts';
import { copyInlineTests, findHomes, type Homes, mayHoldTests } from './inline-tests.ts';
import { addOracle, oracleFromFix } from './oracle.ts';
import { findEditsToJudges } from './sort-edits.ts';
import { followSourceLists } from './source-lists.ts';

/** What to lay over a clean baseline to get the tree that is tested. */
export interface Composition {
  edits: Edits;
  /** The paths whose changes were kept, and those whose changes were dropped, in whole or part. */
  source: string[];
  ignored: string[];
  /** Where the oracle now is. */
  oracleFiles: string[];
  testsFrom: Judgement['tests_from'];
  renames?: Record<string, string>;
  /** Whose dependencies are installed for it. By default, the fix's. */
  dependencies?: Side;
}

export interface ComposeOptions {
  /** Whose version of the tests other than the oracle is used. */
  testsFrom?: 'baseline' | 'fix';
  /** More paths that are to be as they are with the real fix. */
  without?: string[];
  /** Where the real fix changed the dependencies, whose the tree is to declare. */
  dependencies?: Side;
}

/** Takes the changes in `tree` except those to what judges it, and adds the oracle. */
export async function composeTree(
  bug: Bug,
  resolved: ResolvedBug,
  tree: string,
  options: ComposeOptions = {},
): Promise<Composition> {
  const { testsFrom = 'baseline', without = [] } = options;
  const dependencies = changesDependencies(resolved) ? options.dependencies : undefined;
  const edits = await bug.mirror.edits(resolved.baseline, tree);
  const fromFix = await oracleFromFix(bug, resolved);
  const oracleFiles = [...fromFix.keys(), ...(bug.oracle.file ? [bug.oracle.file.target] : [])];
  const isPatch = tree !== resolved.baseline && tree !== resolved.reference;
  const judges = isPatch ? await findEditsToJudges(bug, resolved, tree, oracleFiles) : [];
  const homes: Homes = isPatch ? await findHomes(bug, resolved.baseline, tree) : new Map();

  const dropped = [...judges, ...without].filter((path) => edits.delete(path));
  const source = [...edits.keys()];
  if (dependencies === 'fix') await addDependenciesOfFix(bug.mirror, edits, resolved);
  const restored = await restoreMixedFiles(bug, resolved, edits, { homes, dependencies });
  if (isPatch) await restoreDoctests(bug.mirror, edits, resolved);
  await addFilesOfFix(bug, resolved, edits, without);
  if (testsFrom === 'fix') await addTestsOfFix(bug, resolved, edits, homes);
  await addOracle(bug, resolved, edits, fromFix, homes);
  if (tree !== resolved.reference)
    await followSourceLists(bug.mirror, edits, resolved, { tree, source });
  return {
    edits,
    source,
    ignored: [...dropped, ...restored].sort(),
    oracleFiles: oracleFiles.map((path) => homes.get(path) ?? path),
    testsFrom,
    dependencies,
  };
}

/** Restores the inline tests and the test settings in files that are otherwise the patch's. */
async function restoreMixedFiles(
  bug: Bug,
  { baseline, reference }: ResolvedBug,
  edits: Edits,
  { homes, dependencies }: { homes: Homes; dependencies?: Side },
): Promise<string[]> {
  const mixed = [...edits.keys()].filter((path) => mayHoldTests(bug, path));
  // The fix's test settings may name packages that the baseline's dependencies lack.
  const donor = dependencies === 'baseline' ? baseline : reference;
  return [
    ...(await copyInlineTests(bug.mirror, edits, mixed, { baseline, donor: baseline, homes })),
    ...(await restoreSettings(bug.mirror, edits, { baseline, reference: donor })),
  ];
}

async function addFilesOfFix(
  bug: Bug,
  resolved: ResolvedBug,
  edits: Edits,
  paths: string[],
): Promise<void> {
  if (paths.length === 0) return;
  const ofFix = await bug.mirror.edits(resolved.baseline, resolved.reference, paths);
  for (const [path, file] of ofFix) edits.set(path, file);
}

async function addTestsOfFix(
  bug: Bug,
  resolved: ResolvedBug,
  edits: Edits,
  homes: Homes,
): Promise<void> {
  const { baseline, fix } = resolved;
  const changes = await bug.mirror.edits(baseline, fix);
  for (const path of resolved.tests) edits.set(path, changes.get(path) ?? null);
  const mixed = [...changes.keys()].filter((path) => mayHoldTests(bug, path) && changes.get(path));
  const places = mixed.map((path) => homes.get(path) ?? path);
  await copyInlineTests(bug.mirror, edits, places, { baseline, donor: fix, homes });
}

/**
 * Makes the real fix's changes to the dependency files, since a build such as Go's or Maven's reads
 * them. Where those clash with the changes in `edits`, these stand.
 */
async function addDependenciesOfFix(
  repository: Repository,
  edits: Edits,
  { baseline, reference }: ResolvedBug,
): Promise<void> {
  const { applyPatch, structuredPatch } = await import('diff');
  const changes = [...(await repository.edits(baseline, reference))].filter(([path]) =>
    isDependencyFile(path),
  );
  const originals = await repository.texts(
    baseline,
    changes.map(([path]) => path),
  );
  for (const [path, file] of changes) {
    const own = edits.get(path);
    if (own === undefined) edits.set(path, file);
    if (!own || !file || own.content.equals(file.content)) continue;
    const [before, after] = [originals.get(path) ?? '', file.content.toString()];
    const patch = structuredPatch(path, path, before, after, '', '', { context: 1 });
    const merged = before !== '' && applyPatch(own.content.toString(), patch);
    if (merged) edits.set(path, textFile(merged, own.mode));
  }
}

/**
 * Gives each file that is protected by key the test settings that it has with the real fix, and
 * keeps the rest of it. Returns the paths whose settings the patch had changed in its own way.
 */
async function restoreSettings(
  repository: Repository,
  edits: Edits,
  trees: { baseline: string; reference: string },
): Promise<string[]> {
  const ofFix = (await repository.changes(trees.baseline, trees.reference)).map(({ path }) => path);
  const paths = [...new Set([...edits.keys(), ...ofFix])].filter((path) => settingsFileFor(path));
  const before = await repository.texts(trees.baseline, paths);
  const after = await repository.texts(trees.reference, paths);
  const overruled: string[] = [];
  for (const path of paths) {
    const versions = { baseline: before.get(path), reference: after.get(path) };
    if (await restoreFile(path, edits, versions)) overruled.push(path);
  }
  return overruled;
}

async function restoreFile(
  path: string,
  edits: Edits,
  versions: { baseline?: string; reference?: string },
): Promise<boolean> {
  const { withSettingsOf } = settingsFileFor(path) as SettingsFile;
  const { baseline, reference = '' } = versions;
  const text = edits.has(path) ? edits.get(path)?.content.toString() : baseline;
  // A file may be deleted, unless it holds test settings.
  if (text === undefined)
    return (
      reference !== '' && (await withSettingsOf(reference, '')) !== reference && edits.delete(path)
    );
  if (text === reference) return false;
  const restored = await withSettingsOf(text, reference);
  if (restored === text) return false;
  const keptBaselines = text === baseline || (await withSettingsOf(text, baseline ?? '')) === text;
  if (restored !== undefined) edits.set(path, textFile(restored));
  else if (!keptBaselines) edits.delete(path);
  return !keptBaselines;
}
