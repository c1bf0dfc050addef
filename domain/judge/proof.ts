import type { Proof } from '../evidence/documents.ts';
import type { Runs } from './examine.ts';
import { idsWith, mergeRuns, type RunProblem, type TestRun } from './test-run.ts';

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

/** Whether the suite's run tells all that the oracle's own would. */
export function coversOracle(suite: TestRun, baseline: TestRun): boolean {
  const isReported = [...baseline.tests.keys()].every((id) => suite.tests.has(id));
  return isReported && idsWith('failed', baseline).some((id) => suite.tests.get(id) === 'passed');
}

/** The oracle's tests that were RED at the baseline, and passed in every run with the fix. */
export function findFailToPass(baseline: TestRun, { oracle, suite }: Runs): string[] {
  const ofOracle = [...(oracle ?? baseline).tests.keys()];
  const passes = (id: string): boolean =>
    (oracle ?? suite)?.tests.get(id) === 'passed' && suite?.tests.get(id) !== 'failed';
  return ofOracle.filter((id) => isRed(id, baseline) && passes(id)).sort();
}

/** Why an oracle that went badly at the baseline has no test that goes from RED to GREEN. */
export function whyNotGreen(baseline: TestRun, withFix: TestRun): Reason {
  if (withFix.problem === 'timeout') return 'timeout';
  if (wentBadly(withFix)) return 'red-at-fix';
  // It passes alone: so it failed in the suite, or its tests have other names in each run.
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
  { oracle, suite }: Runs,
  excluded: string[],
): Pick<Proof, 'pass_to_pass' | 'failing_with_fix'> {
  const [first, ...others] = [suite, oracle].filter((run) => run !== undefined);
  if (!first) return { pass_to_pass: [] };
  const all = mergeRuns(first, ...others);
  const passing = idsWith('passed', all).filter((id) => !excluded.includes(id));
  return { pass_to_pass: passing.sort(), failing_with_fix: describeFailures(all, excluded) };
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
