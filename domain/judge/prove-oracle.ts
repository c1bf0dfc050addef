// The first step of arming: RED and GREEN, on the oracle's files alone.

import type { TestFailure } from '../../adapters/runners/runner.ts';
import { changesDependencies } from '../bench/resolved-bug.ts';
import type { Proof } from '../evidence/documents.ts';
import { isOracleInSuite } from '../evidence/judging-inputs.ts';
import { type Armed, type Arming, armedWith, logOf, rejected } from './arming.ts';
import { examine } from './examine.ts';
import type { ComposeOptions, Composition } from './files/compose.ts';
import { findFailToPass, findGuards, isRed, whyNotGreen, whyNotRed } from './proof.ts';
import { repeatTests, steadinessOf } from './repeat.ts';
import type { TestContext } from './test-context.ts';
import { notPassed, type TestRun } from './test-run.ts';
import type { TestTree } from './test-tree.ts';

/** One side of a bug after the oracle's first run, with its tree still built. */
interface TestedSide {
  run: TestRun;
  composition: Composition;
  tests: TestTree;
}

const MOST_FAILURES = 12;

/**
 * Runs the oracle once on each side, and then repeats only the tests that went from RED to GREEN.
 * Each side is built once.
 */
export async function proveOracle(test: TestContext): Promise<Arming> {
  if (test.bug.oracleText?.trim() === '') return rejected('no-tests', { baseline: '', fix: '' });
  test.context.progress('oracle at the baseline');
  const { baseline: tree } = test.inputs.resolved;
  return withOracleRun(test, { tree }, (baseline) => proveWithFix(test, baseline));
}

function withOracleRun<Value>(
  test: TestContext,
  side: { tree: string; options?: ComposeOptions },
  work: (side: TestedSide) => Promise<Value>,
): Promise<Value> {
  return examine(test, {
    ...side,
    firstRuns: async (tests) => ({ oracle: await tests.oracle() }),
    finish: ({ runs, composition }, tests) => work({ run: runs.oracle, composition, tests }),
  });
}

async function proveWithFix(test: TestContext, baseline: TestedSide): Promise<Arming> {
  const red = baseline.run;
  const reason = whyNotRed(red);
  if (reason) return rejected(reason, { baseline: logOf(red), fix: '', services: red.servicesLog });
  test.context.progress('oracle with the fix');
  const { reference: tree } = test.inputs.resolved;
  return withOracleRun(test, { tree }, (fix) => conclude(test, baseline, fix));
}

async function conclude(test: TestContext, baseline: TestedSide, fix: TestedSide): Promise<Arming> {
  const [red, green] = [baseline.run, fix.run];
  const logs = { baseline: logOf(red), fix: logOf(green), services: green.servicesLog };
  const turned = findFailToPass(red, green);
  if (turned.length === 0) return rejected(whyNotGreen(red, green), logs);
  const given = await runAsGiven(test, red);
  const candidates = notPassed(turned, given);
  if (candidates.length === 0) return rejected('green-at-baseline', logs);

  test.context.progress('repeating the fail-to-pass tests');
  const steady = await keepSteady(test, candidates, baseline, fix);
  if (steady.length === 0) return rejected('flaky', logs);
  const { run, report } = test.bug.oracle;
  const proof: Proof = {
    fail_to_pass: steady,
    ...findGuards(green, candidates),
    flaky: candidates.filter((id) => !steady.includes(id)),
    red: steady.some((id) => red.tests.has(id)) ? 'assertion' : 'compile',
    evidence: run && !report ? 'exit-code' : 'per-test',
    tests_from: fix.composition.testsFrom === 'fix' ? 'fix' : undefined,
  };
  return armedWith(proof, { logs, failures: failuresOf(steady, given) });
}

/** The oracle at the baseline with the dependencies that an agent has, which are usually the fix's. */
async function runAsGiven(test: TestContext, red: TestRun): Promise<TestRun> {
  const { resolved } = test.inputs;
  if (!changesDependencies(resolved)) return red;
  const side = { tree: resolved.baseline, options: { dependencies: 'baseline' as const } };
  return withOracleRun(test, side, async ({ run }) => run);
}

/**
 * The tests that pass each time with the fix, and fail each time without it. A test that is run
 * alone and then again among the others gets a second chance, which one more run with the fix makes
 * up for: with three repeats, a coin toss is kept at most 15 times in 1,024. That run is the
 * suite's, in the second step, where the suite has the oracle's tests.
 */
async function keepSteady(
  { bug }: TestContext,
  ids: string[],
  baseline: TestedSide,
  fix: TestedSide,
): Promise<string[]> {
  const { repeats } = bug.settings;
  if (repeats === 1) return ids;
  const withFix = await repeatTests(fix.tests, {
    scope: 'oracle',
    ids,
    expected: 'passed',
    times: isOracleInSuite(bug) ? repeats - 1 : repeats,
    timesWhole: repeats,
  });
  const passing = ids.filter((id) => steadinessOf(id, withFix) === 'passes');
  if (baseline.run.compileFailure === 'reported') return passing;
  const reported = passing.filter((id) => baseline.run.tests.has(id));
  const unloaded = passing.filter((id) => !baseline.run.tests.has(id));
  const failing = await keepFailing(baseline.tests, reported, repeats);
  return [...failing, ...(await keepUnloaded(baseline.tests, unloaded))].sort();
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

function failuresOf(ids: string[], { failures = new Map() }: TestRun): Armed['failures'] {
  const described = ids.filter((id) => failures.has(id)).slice(0, MOST_FAILURES);
  return described.map((id) => ({ ...(failures.get(id) as TestFailure), id }));
}
