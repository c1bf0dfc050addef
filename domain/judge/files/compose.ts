import type { Edits } from '../../../adapters/system/folders.ts';
import type { Bug } from '../../bench/project.ts';
import { changesDependencies, type ResolvedBug, type Side } from '../../bench/resolved-bug.ts';
import type { Judgement } from '../../evidence/documents.ts';
import { addDependenciesOfFix } from './dependencies.ts';
import { restoreDoctests } from './doctests.ts';
import { copyInlineTests, findHomes, type Homes, mayHoldTests } from './inline-tests.ts';
import { addOracle, oracleFromFix } from './oracle.ts';
import { restoreSettings } from './settings.ts';
import { findEditsToJudges } from './sort-edits.ts';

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
