import type { Edits } from '../../adapters/folders.ts';
import { filledTree } from '../../adapters/git/fill.ts';
import type { Bug } from '../bench/project.ts';
import type { Inspection, Side } from '../bench/resolved-bug.ts';
import { findSource } from '../bench/source.ts';
import { planInstalls } from '../environment/install-plan.ts';
import { baselineName, type Clone } from '../environment/mirror.ts';
import { copyInlineTests, mayHoldTests } from './inline-tests.ts';
import { matcher, testMatcher } from './test-files.ts';

/** The baseline with the fix's changes under `fix_source`, less its tests. */
export async function referenceTree(bug: Bug, trees: Record<Side, string>): Promise<string> {
  const { mirror } = bug;
  const isTest = testMatcher(bug.settings);
  const isOracle = (path: string): boolean =>
    bug.oracle.fromFix.includes(path) && !mayHoldTests(bug, path);
  const changes = await mirror.changes(trees.baseline, trees.fix, bug.fixSource);
  const source = changes.filter(({ path }) => !isTest(path) && !isOracle(path));
  const tree = await mirror.applyEntries(trees.baseline, source);

  const mixed = source.map(({ path }) => path).filter((path) => mayHoldTests(bug, path));
  if (mixed.length === 0) return tree;
  const edits: Edits = await mirror.edits(trees.baseline, tree);
  await copyInlineTests(bug, edits, mixed, { baseline: trees.baseline, donor: trees.baseline });
  return mirror.applyEdits(tree, edits);
}

export async function resolveBug(bug: Bug, cloned: Clone): Promise<Inspection> {
  const { project } = bug;
  const why = cloned.missing[bug.fixSha] ?? cloned.missing[baselineName(bug)];
  if (why) return { found: false, why: `${bug.where}: ${why}` };

  const names = [bug.fixSha, baselineName(bug), `${bug.fixSha}^`].map((name) => `${name}^{commit}`);
  const [fixCommit = '', baselineCommit = '', parent = null] = await project.mirror.resolve(names);
  const filling = {
    mirror: project.mirror,
    source: () => findSource(project),
    isLeftOut: matcher(project.leaveOut),
  };
  const trees = {
    baseline: await filledTree(baselineCommit, filling),
    fix: await filledTree(fixCommit, filling),
  };
  return {
    found: true,
    commits: { fix: fixCommit, baseline: baselineCommit, parent },
    ...trees,
    reference: await referenceTree(bug, trees),
    installs: await planInstalls(bug, trees),
  };
}
