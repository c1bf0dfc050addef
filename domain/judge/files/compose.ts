import type { Edits } from '../../../adapters/folders.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { Judgement } from '../../evidence/documents.ts';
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
}

export interface ComposeOptions {
  /** Whose version of the tests other than the oracle is used. */
  testsFrom?: 'baseline' | 'fix';
  /** More paths that are to be as they are with the real fix. */
  without?: string[];
}

/** Takes the changes in `tree` except those to what judges it, and adds the oracle. */
export async function composeTree(
  bug: Bug,
  resolved: ResolvedBug,
  tree: string,
  { testsFrom = 'baseline', without = [] }: ComposeOptions = {},
): Promise<Composition> {
  const edits = await bug.mirror.edits(resolved.baseline, tree);
  const fromFix = await oracleFromFix(bug, resolved);
  const oracleFiles = [...fromFix.keys(), ...(bug.oracle.file ? [bug.oracle.file.target] : [])];
  const isKnownSource = tree === resolved.baseline || tree === resolved.reference;
  const judges = isKnownSource ? [] : await findEditsToJudges(bug, resolved, tree, oracleFiles);
  const dropped = [...new Set([...judges, ...without])].filter((path) => edits.has(path));
  for (const path of dropped) edits.delete(path);
  const source = [...edits.keys()];
  const homes: Homes = isKnownSource ? new Map() : await findHomes(bug, resolved.baseline, tree);
  const restored = await restoreMixedFiles(bug, resolved, edits, homes);
  if (!isKnownSource) await restoreDoctests(bug.mirror, edits, resolved);
  for (const [path, file] of await bug.mirror.edits(resolved.baseline, resolved.reference))
    if (without.includes(path)) edits.set(path, file);
  if (testsFrom === 'fix') await addTestsOfFix(bug, resolved, edits, homes);
  await addOracle(bug, resolved, edits, fromFix, homes);
  return {
    edits,
    source,
    ignored: [...dropped, ...restored].sort(),
    oracleFiles: oracleFiles.map((path) => homes.get(path) ?? path),
    testsFrom,
  };
}

/** Restores the inline tests and the test settings in files that are otherwise the patch's. */
async function restoreMixedFiles(
  bug: Bug,
  resolved: ResolvedBug,
  edits: Edits,
  homes: Homes,
): Promise<string[]> {
  const { baseline } = resolved;
  const mixed = [...edits.keys()].filter((path) => mayHoldTests(bug, path));
  return [
    ...(await copyInlineTests(bug.mirror, edits, mixed, { baseline, donor: baseline, homes })),
    ...(await restoreSettings(bug.mirror, edits, resolved)),
  ];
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
