import { groupBy } from '../bench/maps.ts';
import type { Proof } from '../evidence/documents.ts';
import { type Compared, compareSides, type Finding, type Sides } from './compare-sides.ts';
import { type Composition, composeTree } from './files/compose.ts';
import { KnownTests } from './known-tests.ts';
import type { TestContext } from './test-context.ts';
import type { TestRun } from './test-run.ts';
import { type TestScope, type TestTree, withTestTree } from './test-tree.ts';

/** What became of the tests that an attempt failed, once they were repeated. */
export interface Settled extends Record<Finding, string[]> {
  /** The last run of the real fix. */
  control?: TestRun;
}

export const NOTHING_TO_SETTLE: Settled = { failed: [], unconfirmed: [], flaky: [] };

/** Arming runs the other tests only once, so they need more runs here than the oracle's. */
const SUITE_RUNS = 4;

export interface Failures {
  scope: TestScope;
  ids: string[];
  /** The run that they failed in. */
  run: TestRun;
}

/** Repeats the tests that an attempt failed, with it and with the real fix, each in a new tree. */
export async function settleFailures(
  test: TestContext,
  proof: Proof,
  composition: Composition,
  failures: Failures,
): Promise<Settled> {
  if (failures.ids.length === 0) return NOTHING_TO_SETTLE;
  const { bug, context } = test;
  const { resolved } = test.inputs;
  context.progress('repeating the failed tests, beside the real fix');
  const ofFix = await composeTree(bug, resolved, resolved.reference, {
    testsFrom: proof.tests_from,
  });
  const steadyRuns = failures.scope === 'oracle' ? bug.settings.repeats : SUITE_RUNS;
  return withTestTree(test, ofFix, (fix) =>
    withTestTree(test, composition, (attempt) =>
      settle({ attempt, fix }, new KnownTests(proof), failures, steadyRuns),
    ),
  );
}

/**
 * The tests are run alone, which is quick. One may rest on what an earlier test did, or be spoilt
 * by it: so one that never fails alone, or never passes, is then run among the others.
 */
export async function settle(
  trees: Sides<TestTree>,
  known: KnownTests,
  { scope, ids, run: { newIds } }: Failures,
  steadyRuns: number,
): Promise<Settled> {
  const fails = (id: string, run: TestRun): boolean => known.fails(id, run);
  const compare = (
    chosen: string[],
    run: (tests: TestTree) => Promise<TestRun>,
  ): Promise<Compared> =>
    compareSides({
      ids: chosen,
      run: { attempt: () => run(trees.attempt), fix: () => run(trees.fix) },
      fails,
      steadyRuns,
    });

  const keepTheirIds = !ids.some((id) => newIds?.has(id));
  const selectable = keepTheirIds && trees.attempt.canSelect(scope, ids) ? ids : [];
  const alone = await compare(selectable, (tests) => tests.selected(scope, ids));
  const isSettled = (id: string): boolean =>
    alone.findings.get(id) !== 'unconfirmed' && alone.runs.attempt.some((run) => fails(id, run));
  const rest = ids.filter((id) => !isSettled(id));
  const whole = await compare(rest, async (tests) => known.follow(await tests.whole(scope, rest)));

  const groups = groupBy(ids, (id) => {
    const finding = whole.findings.get(id) ?? alone.findings.get(id);
    // The proof never said that the real fix passes a test that it does not know.
    return finding === 'unconfirmed' && !known.has(id) ? 'flaky' : finding;
  });
  const control = whole.runs.fix.at(-1) ?? alone.runs.fix.at(-1);
  return { ...NOTHING_TO_SETTLE, ...Object.fromEntries(groups), control };
}
