// The second step of arming: the suite, once, with the real fix, and repeats of the fail-to-pass tests.

import type { Proof } from '../evidence/documents.ts';
import { runsSuite } from '../evidence/judging-inputs.ts';
import {
  type Arming,
  armedWith,
  kindOfRed,
  type Logs,
  logOf,
  type Proved,
  rejected,
  testsFromOf,
} from './arming.ts';
import { examine } from './examine.ts';
import { withoutLeftOut } from './left-out.ts';
import { isSuiteUsable, withSuiteRun } from './proof.ts';
import { keepPassing, keepRed } from './steady-tests.ts';
import type { TestContext } from './test-context.ts';
import type { TestRun } from './test-run.ts';

/** What the tests did with the real fix. */
interface WithFix {
  suite?: TestRun;
  /** The fail-to-pass tests that passed each time. */
  passing: string[];
  testsFrom: Proof['tests_from'];
}

/** Completes the first step's proof: it drops what is not steady, and adds what an attempt must not break. */
export async function addSuite(test: TestContext, proved: Proved): Promise<Arming> {
  const { bug } = test;
  const { proof: own } = withoutLeftOut(proved, bug);
  if (own.fail_to_pass.length === 0) return rejected('no-tests', proved.logs);
  const { suite, passing, testsFrom } = await testWithFix(test, own);
  const logs = withSuiteLogs(proved.logs, suite);
  if (suite && !isSuiteUsable(suite)) return rejected('suite-failed', logs);

  const steady = await keepRed(test, proved.atBaseline, passing);
  const repeated = {
    ...own,
    fail_to_pass: steady,
    flaky: own.fail_to_pass.filter((id) => !steady.includes(id)),
    red: kindOfRed(steady, proved.atBaseline),
    tests_from: testsFrom,
  };
  const proof = suite ? withSuiteRun(repeated, suite) : repeated;
  const armed = withoutLeftOut(armedWith(proof, { logs, failures: proved.failures }), bug);
  return armed.proof.fail_to_pass.length > 0 ? armed : rejected('flaky', logs);
}

function testWithFix(test: TestContext, proof: Proof): Promise<WithFix> {
  const hasSuite = runsSuite(test.bug);
  if (hasSuite) test.context.progress('suite with the fix');
  return examine(test, {
    tree: test.inputs.resolved.reference,
    options: { testsFrom: proof.tests_from },
    firstRuns: async (tests) => ({ suite: hasSuite ? await tests.suite() : undefined }),
    async finish({ runs: { suite }, composition }, tests) {
      const isHopeless = suite && !isSuiteUsable(suite);
      const passing = isHopeless ? [] : await keepPassing(test, tests, proof.fail_to_pass);
      return { suite, passing, testsFrom: testsFromOf(composition) };
    },
  });
}

function withSuiteLogs(logs: Logs, suite: TestRun | undefined): Logs {
  if (!suite) return logs;
  const log = suite.exitCode === 0 ? undefined : logOf(suite);
  return { ...logs, suite: log, services: suite.servicesLog };
}
