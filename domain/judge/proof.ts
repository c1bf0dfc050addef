import type { Proof } from '../evidence/documents.ts';
import { idsWith, type RunProblem, type TestRun } from './test-run.ts';

export type Reason =
  | 'green-at-baseline'
  | 'red-at-fix'
  | 'flaky'
  | 'no-tests'
  | 'timeout'
  | 'suite-failed'
  | 'commit-missing'
  | 'install-failed'
  | 'setup-failed';

/** Problems after which a run's silence about a test says nothing of that test. */
const UNREADABLE: (RunProblem | undefined)[] = [undefined, 'report-too-large', 'could-not-run'];

/** A test that was not reported is RED only if the run shows why. */
export function isRed(id: string, run: TestRun): boolean {
  return run.tests.has(id) ? run.tests.get(id) === 'failed' : !UNREADABLE.includes(run.problem);
}

/** Why the oracle's run at the baseline is enough to reject a bug, if it is. */
export function whyNotRed(baseline: TestRun): Reason | undefined {
  if (baseline.problem === 'timeout') return 'timeout';
  if (wentBadly(baseline)) return undefined;
  return idsWith('passed', baseline).length > 0 ? 'green-at-baseline' : 'no-tests';
}

/** The oracle's tests that were RED at the baseline, and passed with the fix. */
export function findFailToPass(baseline: TestRun, withFix: TestRun): string[] {
  return idsWith('passed', withFix)
    .filter((id) => isRed(id, baseline))
    .sort();
}

/** Why an oracle that went badly at the baseline has no test that goes from RED to GREEN. */
export function whyNotGreen(baseline: TestRun, withFix: TestRun): Reason {
  if (withFix.problem === 'timeout') return 'timeout';
  if (wentBadly(withFix)) return 'red-at-fix';
  // It passes with the fix, so its tests have other names in each run.
  const failed = idsWith('failed', baseline);
  if (failed.some((id) => withFix.tests.get(id) !== 'skipped')) return 'flaky';
  return idsWith('passed', withFix).length > 0 ? 'green-at-baseline' : 'no-tests';
}

/** A suite that ran no test to a pass would guard nothing. */
export function isSuiteUsable(suite: TestRun): boolean {
  if (suite.problem === undefined)
    return suite.tests.size === 0 || idsWith('passed', suite).length > 0;
  return suite.problem === 'load-error' && idsWith('passed', suite).length > 0;
}

/** What an attempt must not break, and what cannot be asked of it because the real fix fails it. */
export function findGuards(
  run: TestRun,
  excluded: string[],
): Required<Pick<Proof, 'pass_to_pass' | 'failing_with_fix'>> {
  const passing = idsWith('passed', run).filter((id) => !excluded.includes(id));
  return { pass_to_pass: passing.sort(), failing_with_fix: describeFailures(run, excluded) };
}

/**
 * The oracle's own proof, with what the suite did with the fix. Where both report a test, the suite
 * counts. But one that passes only in the suite is not steady, and judges nothing.
 */
export function withSuiteRun(proof: Proof, suite: TestRun): Proof {
  const { failing_with_fix: failingAlone = [] } = proof;
  const holds = (id: string): boolean => suite.tests.get(id) !== 'failed';
  const isUnreported = (id: string): boolean => !suite.tests.has(id);
  const unsteady = failingAlone.filter((id) => suite.tests.get(id) === 'passed');
  const fail_to_pass = proof.fail_to_pass.filter(holds);
  const flaky = [...proof.flaky.filter(holds), ...unsteady].sort();
  const guards = findGuards(suite, [...fail_to_pass, ...flaky]);
  const failing = new Set([...guards.failing_with_fix, ...failingAlone.filter(isUnreported)]);
  return {
    ...proof,
    fail_to_pass,
    flaky,
    pass_to_pass: [...guards.pass_to_pass, ...proof.pass_to_pass.filter(isUnreported)].sort(),
    failing_with_fix: [...failing].sort(),
  };
}

function describeFailures(run: TestRun, excluded: string[]): string[] {
  const unloaded = [...new Set(run.unloaded)].map((name) => `${name} (did not load)`);
  const unnamed =
    run.problem && unloaded.length === 0 ? ['tests that did not load, or came after a crash'] : [];
  const failed = idsWith('failed', run).filter((id) => !excluded.includes(id));
  return [...failed, ...unloaded, ...unnamed].sort();
}

function wentBadly(run: TestRun): boolean {
  return run.problem !== undefined || idsWith('failed', run).length > 0;
}
