// Tells a fail-to-pass test from one that went from RED to GREEN by chance.

import { isOracleInSuite } from '../evidence/judging-inputs.ts';
import type { Proved } from './arming.ts';
import { composeTree } from './files/compose.ts';
import { isRed } from './proof.ts';
import { repeatTests, steadinessOf } from './repeat.ts';
import type { TestContext } from './test-context.ts';
import { type TestTree, withTestTree } from './test-tree.ts';

/**
 * Those of `ids` that pass each time with the fix. A test that is run alone and then again among the
 * others gets a second chance, which one more run makes up for: with three repeats on each side, a
 * coin toss is kept at most 15 times in 1,024. That run is the suite's, where it has these tests.
 */
export async function keepPassing(
  { bug, context }: TestContext,
  withFix: TestTree,
  ids: string[],
): Promise<string[]> {
  const { repeats } = bug.settings;
  if (repeats === 1) return ids;
  context.progress('repeating the fail-to-pass tests');
  const runs = await repeatTests(withFix, {
    scope: 'oracle',
    ids,
    expected: 'passed',
    times: isOracleInSuite(bug) ? repeats - 1 : repeats,
    timesWhole: repeats,
  });
  return ids.filter((id) => steadinessOf(id, runs) === 'passes');
}

/** Those of `ids` that are RED each time at the baseline. */
export async function keepRed(
  test: TestContext,
  { testsFrom, failedToCompile, unreported }: Proved['atBaseline'],
  ids: string[],
): Promise<string[]> {
  const { bug } = test;
  const { resolved } = test.inputs;
  const { repeats } = bug.settings;
  if (repeats === 1 || failedToCompile || ids.length === 0) return ids;
  const reported = ids.filter((id) => !unreported.includes(id));
  const unloaded = ids.filter((id) => unreported.includes(id));
  const options = { dependencies: 'fix' as const, testsFrom };
  const composition = await composeTree(bug, resolved, resolved.baseline, options);
  return withTestTree(test, composition, async (tests) => {
    const failing = await keepFailing(tests, reported, repeats);
    return [...failing, ...(await keepUnloaded(tests, unloaded))].sort();
  });
}

async function keepFailing(tests: TestTree, ids: string[], repeats: number): Promise<string[]> {
  const runs = await repeatTests(tests, {
    scope: 'oracle',
    ids,
    expected: 'failed',
    times: repeats - 1,
    timesWhole: repeats,
  });
  return ids.filter((id) => runs.every((run) => isRed(id, run)));
}

/** A test that did not load cannot be run alone. One more run shows that the machine was not the cause. */
async function keepUnloaded(tests: TestTree, ids: string[]): Promise<string[]> {
  if (ids.length === 0) return [];
  const run = await tests.oracle();
  return ids.filter((id) => isRed(id, run));
}
