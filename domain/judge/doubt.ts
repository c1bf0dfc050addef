import type { TestStatus } from '../../adapters/runners/runner.ts';
import { groupBy } from '../bench/maps.ts';
import type { Proof } from '../evidence/documents.ts';
import { type Composition, composeTree } from './files/compose.ts';
import { repeatTests, type Steadiness, steadinessOf } from './repeat.ts';
import type { TestContext } from './test-context.ts';
import type { TestRun } from './test-run.ts';
import { type TestScope, UNCHANGED, withTestTree } from './test-tree.ts';

/** What became of the tests that an attempt failed, once they were repeated. */
export interface Settled {
  /** The attempt fails them each time, and the real fix passes them each time. */
  failed: string[];
  /** The real fix fails them too, so there is no verdict. */
  unconfirmed: string[];
  /** They passed in every repeat of the attempt. */
  recovered: string[];
  /** They vary with the attempt alone, and with the real fix. Neither decides anything. */
  varyWithAttempt: string[];
  varyWithFix: string[];
  /** The last run of the real fix. */
  control?: TestRun;
}

export const NOTHING_TO_SETTLE: Settled = {
  failed: [],
  unconfirmed: [],
  recovered: [],
  varyWithAttempt: [],
  varyWithFix: [],
};

/** Arming runs the other tests only once. With four runs a side, a coin toss spoils 1 verdict in 200. */
const SUITE_RUNS = 4;

/**
 * Repeats the tests that an attempt failed: with the real fix, and then with the attempt again, each
 * in a new tree. In that order, a fault of the machine cannot fail the attempt twice and spare the fix.
 */
export async function settleFailures(
  test: TestContext,
  proof: Proof,
  attempt: Composition,
  { scope, ids }: { scope: TestScope; ids: string[] },
): Promise<Settled> {
  if (ids.length === 0) return NOTHING_TO_SETTLE;
  const {
    bug,
    inputs: { resolved },
    context,
  } = test;
  const times = scope === 'oracle' ? bug.settings.repeats : SUITE_RUNS;
  context.progress('repeating the failed tests, beside the real fix');
  const fix = await composeTree(bug, resolved, resolved.reference, { testsFrom: proof.tests_from });
  const withFix = await withTestTree(test, fix, (tests) =>
    repeatTests(tests, { scope, ids, expected: 'passed', times }),
  );
  const again = await withTestTree(test, attempt, (tests) =>
    repeatTests(tests, { scope, ids, expected: 'failed', times }),
  );
  return compareRepeats(ids, withFix, again);
}

export function compareRepeats(ids: string[], withFix: TestRun[], withAttempt: TestRun[]): Settled {
  const groups = groupBy(ids, (id) =>
    groupOf(steadinessOf(id, withFix), steadinessOf(id, withAttempt)),
  );
  return { ...NOTHING_TO_SETTLE, ...Object.fromEntries(groups), control: withFix.at(-1) };
}

function groupOf(fix: Steadiness, attempt: Steadiness): keyof Settled {
  if (attempt === 'passes') return 'recovered';
  if (fix === 'passes') return attempt === 'fails' ? 'failed' : 'varyWithAttempt';
  return fix === 'fails' && attempt === 'fails' ? 'unconfirmed' : 'varyWithFix';
}

/**
 * Those of `ids` that did not pass without the fix either, and so are no fault of the attempt's.
 * Where the oracle keeps a test from running at the baseline, the plain baseline is asked.
 */
export async function findAlreadyFailing(
  test: TestContext,
  ids: string[],
  attempt: TestRun,
): Promise<string[]> {
  if (ids.length === 0) return [];
  const {
    bug,
    inputs: { resolved },
  } = test;
  test.context.progress('the broken tests at the baseline');
  // A suite that is judged by its exit code always fails with the oracle in it.
  const isOneTest = bug.settings.suiteCommand !== undefined && !bug.settings.suiteReport;
  const withOracle = await composeTree(bug, resolved, resolved.baseline);
  const statuses = await readStatuses(
    test,
    withOracle,
    isOneTest ? ids.filter((id) => id !== 'suite') : ids,
  );
  const plain = await readStatuses(
    test,
    UNCHANGED,
    ids.filter((id) => !statuses.has(id)),
  );
  return ids.filter((id) => {
    const status = statuses.get(id) ?? plain.get(id);
    // One that exists only with the fix counts against an attempt that has it too, and fails it.
    return status === undefined ? !attempt.tests.has(id) : status !== 'passed';
  });
}

async function readStatuses(
  test: TestContext,
  tree: Parameters<typeof withTestTree>[1],
  ids: string[],
): Promise<Map<string, TestStatus>> {
  if (ids.length === 0) return new Map();
  const [run] = await withTestTree(test, tree, (tests) =>
    repeatTests(tests, { scope: 'suite', ids, expected: 'passed', times: 1 }),
  );
  return new Map([...(run?.tests ?? [])].filter(([id]) => ids.includes(id)));
}
