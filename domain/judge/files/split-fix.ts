import type { TreeEntry } from '../../../adapters/git/repository.ts';
import { runnerNamed } from '../../../adapters/runners/index.ts';
import { isCodeFile } from '../../../adapters/syntax/languages.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug, Side } from '../../bench/resolved-bug.ts';
import { copyInlineTests, mayHoldTests } from './inline-tests.ts';
import { testMatcher } from './names.ts';
import { openRoles } from './roles.ts';
import { findExtendedHelpers } from './test-support.ts';

export type SplitFix = Pick<ResolvedBug, 'reference' | 'tests' | 'support'>;

/** Splits the fix's changes under `fix_source` into its source, its tests, and what those load. */
export async function splitFix(bug: Bug, trees: Record<Side, string>): Promise<SplitFix> {
  const { mirror } = bug;
  const changes = await mirror.changes(trees.baseline, trees.fix, bug.fixSource);
  const judges = await findJudges(
    bug,
    trees,
    changes.map(({ path }) => path),
  );
  const source = changes.filter(({ path }) => !judges.includes(path));
  const support = judges.filter((path) => isSupport(bug, path));
  const all = (await mirror.changes(trees.baseline, trees.fix)).map(({ path }) => path);
  const isSource = (path: string): boolean => source.some((change) => change.path === path);
  const tests = all.filter((path) => testMatcher(bug.settings)(path) && !isSource(path));
  return { reference: await buildReference(bug, trees.baseline, source), tests, support };
}

async function findJudges(
  bug: Bug,
  trees: Record<Side, string>,
  paths: string[],
): Promise<string[]> {
  const roles = await openRoles(bug, trees);
  const isOracle = (path: string): boolean =>
    bug.oracle.fromFix.includes(path) && !mayHoldTests(bug, path);
  const judges: string[] = [];
  for (const path of paths.filter((one) => !bug.fixSource.includes(one) || isOracle(one))) {
    if (isOracle(path) || (await roles.judges(path))) judges.push(path);
  }
  const source = paths.filter((path) => !judges.includes(path) && !bug.fixSource.includes(path));
  judges.push(...(await findExtendedHelpers(bug, trees, source)));
  // A fix that changes no other code is a fix of the helper or the data itself.
  if (paths.some((path) => isCodeFile(path) && !judges.includes(path))) return judges;
  return judges.filter((path) => isOracle(path) || testMatcher(bug.settings)(path));
}

/** A test that the manifest leaves out of the oracle stays out. What tests load goes in. */
function isSupport({ settings, oracle }: Bug, path: string): boolean {
  if (!testMatcher(settings)(path)) return true;
  const isRunnable = runnerNamed(settings.runner)?.testFile.test(path) ?? isCodeFile(path);
  return oracle.fromFix.length > 0 && !isRunnable;
}

async function buildReference(bug: Bug, baseline: string, source: TreeEntry[]): Promise<string> {
  const { mirror } = bug;
  const tree = await mirror.applyEntries(baseline, source);
  const mixed = source.map(({ path }) => path).filter((path) => mayHoldTests(bug, path));
  if (mixed.length === 0) return tree;
  const edits = await mirror.edits(baseline, tree);
  await copyInlineTests(mirror, edits, mixed, { baseline, donor: baseline });
  return mirror.applyEdits(tree, edits);
}
