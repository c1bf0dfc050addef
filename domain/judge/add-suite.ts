// The second step of arming: the suite, once, with the real fix.

import { runsSuite } from '../evidence/judging-inputs.ts';
import { type Armed, type Arming, armedWith, logOf, rejected } from './arming.ts';
import { examine } from './examine.ts';
import { withoutLeftOut } from './left-out.ts';
import { isSuiteUsable, withSuiteRun } from './proof.ts';
import type { TestContext } from './test-context.ts';

/** Completes the first step's proof, with the other tests that an attempt must not break. */
export async function addSuite(test: TestContext, proved: Armed): Promise<Arming> {
  const { bug } = test;
  const judging = withoutLeftOut(proved, bug);
  if (judging.proof.fail_to_pass.length === 0) return rejected('no-tests', proved.logs);
  if (!runsSuite(bug)) return judging;

  test.context.progress('suite with the fix');
  const { runs, composition } = await examine(test, {
    tree: test.inputs.resolved.reference,
    options: { testsFrom: proved.proof.tests_from },
    firstRuns: async (tests) => ({ suite: await tests.suite() }),
    finish: async (found) => found,
  });
  const { suite } = runs;
  const logs = {
    ...proved.logs,
    suite: suite.exitCode === 0 ? undefined : logOf(suite),
    services: suite.servicesLog,
  };
  if (!isSuiteUsable(suite)) return rejected('suite-failed', logs);
  const tests_from = composition.testsFrom === 'fix' ? 'fix' : undefined;
  const proof = withSuiteRun({ ...proved.proof, tests_from }, suite);
  const armed = withoutLeftOut(armedWith(proof, { logs, failures: proved.failures }), bug);
  return armed.proof.fail_to_pass.length > 0 ? armed : rejected('flaky', logs);
}
