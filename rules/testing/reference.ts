import type { Bug } from '../bench/project.ts';
import type { Side } from '../install/plan.ts';
import { testMatcher } from './layout.ts';

/** The baseline with the fix's changes under `fix_source`: by default, all but its tests. */
export async function referenceTree(bug: Bug, trees: Record<Side, string>): Promise<string> {
  const { mirror } = bug.project;
  const changes = await mirror.changes(trees.baseline, trees.fix, bug.fixSource);
  const isTest = testMatcher(bug.settings);
  const isOracle = (path: string): boolean => bug.oracle.fromFix.includes(path);
  const source = changes.filter(({ path }) => !isTest(path) && !isOracle(path));
  return mirror.applyEntries(trees.baseline, source);
}
