import { isDeepStrictEqual } from 'node:util';
import { type Composition, composeTree, type TestsFrom } from './compose.ts';
import type { Lab } from './site.ts';
import type { TestRun } from './test-run.ts';
import { type TestTree, withTestTree } from './test-tree.ts';

export interface Runs {
  oracle: TestRun[];
  suite: TestRun[];
}

export interface Examination extends Runs, Omit<Composition, 'edits'> {}

/**
 * Tests a tree from a clean baseline. Where the restored tests no longer compile against it, tries the fix's
 * versions of them, and then the tree's own.
 */
export async function examine(
  lab: Lab,
  tree: string,
  work: (tests: TestTree) => Promise<Runs>,
): Promise<Examination> {
  const { bug, site } = lab;
  const sources: TestsFrom[] = ['fix', 'attempt'];
  const restored = await composeTree(bug, site.facts, tree);
  const first = { ...restored, ...(await withTestTree(lab, restored, work)) };
  for (const source of failedToCompile(first) ? sources : []) {
    const other = await composeTree(bug, site.facts, tree, source);
    if (isDeepStrictEqual(other.edits, restored.edits)) continue;
    const runs = await withTestTree(lab, other, work);
    if (!failedToCompile(runs)) return { ...other, ...runs };
  }
  return first;
}

const COMPILER_ERROR = /\[build failed\]|error: could not compile|COMPILATION ERROR/;

/** A test that crashes is no reason to try other tests. */
function failedToCompile({ oracle, suite }: Runs): boolean {
  return [oracle[0], suite[0]].some(
    (run) => run !== undefined && run.exitCode !== 0 && COMPILER_ERROR.test(run.output),
  );
}
