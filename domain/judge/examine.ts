import { isDeepStrictEqual } from 'node:util';
import { type ComposeOptions, type Composition, composeTree } from './files/compose.ts';
import type { TestContext } from './test-context.ts';
import { idsWith, type TestRun } from './test-run.ts';
import { type TestTree, withTestTree } from './test-tree.ts';

/** A tree's first runs. A run that was not needed is undefined. */
export interface Runs {
  oracle?: TestRun;
  suite?: TestRun;
}

export interface Examination<First extends Runs = Runs> {
  composition: Composition;
  runs: First;
}

export interface Examiner<First extends Runs, Value> {
  tree: string;
  options?: ComposeOptions;
  firstRuns(tests: TestTree): Promise<First>;
  /** Called while the tree that was chosen can still run tests. */
  finish(examination: Examination<First>, tests: TestTree): Promise<Value>;
}

/**
 * Tests a tree with the baseline's tests. If those do not compile against it, as after a change of
 * signature, the fix's versions of them are tried too. Both are the project's own, so neither
 * gives an attempt a say.
 */
export async function examine<First extends Runs, Value>(
  test: TestContext,
  examiner: Examiner<First, Value>,
): Promise<Value> {
  const { tree, firstRuns, finish, options } = examiner;
  const compose = (testsFrom: ComposeOptions['testsFrom']): Promise<Composition> =>
    composeTree(test.bug, test.inputs.resolved, tree, {
      dependencies: 'fix',
      ...options,
      testsFrom,
    });
  const composition = await compose(options?.testsFrom ?? 'baseline');
  return withTestTree(test, composition, async (tests) => {
    const runs = await firstRuns(tests);
    const ofFix = mayNotCompile(runs) ? await compose('fix') : composition;
    if (isDeepStrictEqual(ofFix.edits, composition.edits))
      return finish({ composition, runs }, tests);
    return withTestTree(test, ofFix, async (otherTests) => {
      const otherRuns = await firstRuns(otherTests);
      if (countPassed(otherRuns) <= countPassed(runs)) return finish({ composition, runs }, tests);
      return finish({ composition: ofFix, runs: otherRuns }, otherTests);
    });
  });
}

function countPassed({ oracle, suite }: Runs): number {
  return [oracle, suite].flatMap((run) => (run ? idsWith('passed', run) : [])).length;
}

function mayNotCompile({ oracle, suite }: Runs): boolean {
  return (oracle?.compileFailure ?? suite?.compileFailure) !== undefined;
}
