// The first step of arming: RED and GREEN, on the oracle's files alone.

import type { TestFailure } from '../../adapters/runners/runner.ts';
import { changesDependencies } from '../bench/resolved-bug.ts';
import type { Proof } from '../evidence/documents.ts';
import {
  type Armed,
  armedWith,
  kindOfRed,
  logOf,
  type Proving,
  rejected,
  testsFromOf,
} from './arming.ts';
import { examine } from './examine.ts';
import type { ComposeOptions, Composition } from './files/compose.ts';
import { findFailToPass, findGuards, whyNotGreen, whyNotRed } from './proof.ts';
import type { TestContext } from './test-context.ts';
import { notPassed, type TestRun } from './test-run.ts';

/** One side of a bug after the oracle's run. */
interface TestedSide {
  run: TestRun;
  composition: Composition;
}

const MOST_FAILURES = 12;

/** Runs the oracle once on each side. Whether its tests are steady is left to the second step. */
export async function proveOracle(test: TestContext): Promise<Proving> {
  if (test.bug.oracleText?.trim() === '') return rejected('no-tests', { baseline: '', fix: '' });
  const { resolved } = test.inputs;
  test.context.progress('oracle at the baseline');
  const baseline = await runOracle(test, resolved.baseline);
  const red = baseline.run;
  const reason = whyNotRed(red);
  if (reason) return rejected(reason, { baseline: logOf(red), fix: '', services: red.servicesLog });
  test.context.progress('oracle with the fix');
  return conclude(test, baseline, await runOracle(test, resolved.reference));
}

function runOracle(test: TestContext, tree: string, options?: ComposeOptions): Promise<TestedSide> {
  return examine(test, {
    tree,
    options,
    firstRuns: async (tests) => ({ oracle: await tests.oracle() }),
    finish: async ({ runs, composition }) => ({ run: runs.oracle, composition }),
  });
}

async function conclude(
  test: TestContext,
  baseline: TestedSide,
  fix: TestedSide,
): Promise<Proving> {
  const [red, green] = [baseline.run, fix.run];
  const logs = { baseline: logOf(red), fix: logOf(green), services: green.servicesLog };
  const turned = findFailToPass(red, green);
  if (turned.length === 0) return rejected(whyNotGreen(red, green), logs);
  const given = await runAsGiven(test, red);
  const candidates = notPassed(turned, given);
  if (candidates.length === 0) return rejected('green-at-baseline', logs);

  const atBaseline = {
    testsFrom: testsFromOf(baseline.composition),
    failedToCompile: red.compileFailure === 'reported',
    unreported: candidates.filter((id) => !red.tests.has(id)),
  };
  const { run, report } = test.bug.oracle;
  const proof: Proof = {
    fail_to_pass: candidates,
    ...findGuards(green, candidates),
    flaky: [],
    red: kindOfRed(candidates, atBaseline),
    evidence: run && !report ? 'exit-code' : 'per-test',
    tests_from: testsFromOf(fix.composition),
  };
  return { ...armedWith(proof, { logs, failures: failuresOf(candidates, given) }), atBaseline };
}

/** The oracle at the baseline with the dependencies that an agent has, which are usually the fix's. */
async function runAsGiven(test: TestContext, red: TestRun): Promise<TestRun> {
  const { resolved } = test.inputs;
  if (!changesDependencies(resolved)) return red;
  return (await runOracle(test, resolved.baseline, { dependencies: 'baseline' })).run;
}

function failuresOf(ids: string[], { failures = new Map() }: TestRun): Armed['failures'] {
  const described = ids.filter((id) => failures.has(id)).slice(0, MOST_FAILURES);
  return described.map((id) => ({ ...(failures.get(id) as TestFailure), id }));
}
