import type { Edits } from '../../adapters/folders.ts';
import type { Bug } from '../bench/project.ts';
import type { Side } from '../install/plan.ts';
import { graftTests, mayHoldTests } from './inline-tests.ts';
import { testMatcher } from './layout.ts';

/** The baseline with the fix's changes under `fix_source`, less its tests. */
export async function referenceTree(bug: Bug, trees: Record<Side, string>): Promise<string> {
  const { mirror } = bug.project;
  const isTest = testMatcher(bug.settings);
  const isOracle = (path: string): boolean =>
    bug.oracle.fromFix.includes(path) && !mayHoldTests(bug, path);
  const changes = await mirror.changes(trees.baseline, trees.fix, bug.fixSource);
  const source = changes.filter(({ path }) => !isTest(path) && !isOracle(path));
  const tree = await mirror.applyEntries(trees.baseline, source);

  const mixed = source.map(({ path }) => path).filter((path) => mayHoldTests(bug, path));
  if (mixed.length === 0) return tree;
  const edits: Edits = await mirror.edits(trees.baseline, tree, ['*.rs']);
  await graftTests(bug, edits, mixed, { baseline: trees.baseline, donor: trees.baseline });
  return mirror.applyEdits(tree, edits);
}
