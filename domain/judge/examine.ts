import { isDeepStrictEqual } from 'node:util';
import { RUNNERS } from '../../adapters/runners/index.ts';
import { type Composition, composeTree, type TestsFrom } from './compose.ts';
import type { TestContext } from './test-context.ts';
import type { TestRun } from './test-run.ts';
import { type TestTree, withTestTree } from './test-tree.ts';

export interface Runs {
  oracle: TestRun[];
  suite: TestRun[];
}

export interface Examination extends Runs, Omit<Composition, 'edits'> {}

/**
 * Tests a tree from a clean baseline. Where the restored tests no longer compile against it, tries
 * the fix's versions of them, and then the tree's own.
 */
export async function examine(
  test: TestContext,
  tree: string,
  work: (tests: TestTree) => Promise<Runs>,
): Promise<Examination> {
  const { bug, inputs } = test;
  const sources: TestsFrom[] = ['fix', 'attempt'];
  const restored = await composeTree(bug, inputs.resolved, tree);
  const first = { ...restored, ...(await withTestTree(test, restored, work)) };
  for (const source of failedToCompile(first) ? sources : []) {
    const other = await composeTree(bug, inputs.resolved, tree, source);
    if (isDeepStrictEqual(other.edits, restored.edits)) continue;
    const runs = await withTestTree(test, other, work);
    if (!failedToCompile(runs)) return { ...other, ...runs };
  }
  return first;
}

/** A test that crashes is no reason to try other tests. */
function failedToCompile({ oracle, suite }: Runs): boolean {
  const failed = [oracle[0], suite[0]].filter((run) => run !== undefined && run.exitCode !== 0);
  return failed.some((run) =>
    RUNNERS.some(({ compileError }) => compileError?.test(run?.output ?? '')),
  );
}
