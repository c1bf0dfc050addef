import type { Proof } from '../evidence/documents.ts';
import { notPassed, type TestRun } from './test-run.ts';

export type Reason =
  | 'green-at-baseline'
  | 'red-at-fix'
  | 'flaky'
  | 'no-tests'
  | 'timeout'
  | 'commit-missing'
  | 'install-failed'
  | 'setup-failed';

export type OracleFinding = { reason: Reason } | Pick<Proof, 'fail_to_pass' | 'flaky' | 'red'>;

/** Compares repeated runs of the oracle without the fix and with it. */
export function compareOracle(noop: TestRun[], reference: TestRun[]): OracleFinding {
  const all = [...noop, ...reference];
  if (all.some((run) => run.problem === 'timeout')) return { reason: 'timeout' };
  const flaky = [...new Set([...unsteady(noop), ...unsteady(reference)])].sort();
  const failToPass = steadilyPassing(reference).filter((id) => noop.every((run) => isRed(id, run)));
  if (failToPass.length === 0) return { reason: whyNotArmed(noop, reference, flaky) };
  const ranAtBaseline = noop.some((run) => failToPass.some((id) => run.tests.has(id)));
  return { fail_to_pass: failToPass, flaky, red: ranAtBaseline ? 'assertion' : 'compile' };
}

/** The tests that a fix must not break, and those that cannot be relied on to tell. */
export function compareSuite(
  baseline: TestRun,
  reference: TestRun[],
): Pick<Proof, 'pass_to_pass' | 'flaky'> {
  return { pass_to_pass: steadilyPassing([baseline, ...reference]), flaky: unsteady(reference) };
}

/** A test that was not reported is RED only if the run shows why. */
function isRed(id: string, run: TestRun): boolean {
  if (run.tests.has(id)) return run.tests.get(id) === 'failed';
  return (
    run.problem !== undefined &&
    run.problem !== 'report-too-large' &&
    run.problem !== 'could-not-run'
  );
}

/**
 * A test with the time in its name is unsteady too, but is the cause only if nothing else explains
 * a failure.
 */
function whyNotArmed(noop: TestRun[], reference: TestRun[], flaky: string[]): Reason {
  const wasRed = (id: string): boolean => [...noop, ...reference].some((run) => isRed(id, run));
  if (flaky.some(wasRed)) return 'flaky';
  if (reference.some(wentBadly)) return 'red-at-fix';
  if (flaky.length > 0 && noop.some(wentBadly)) return 'flaky';
  return everPassing(reference).length > 0 ? 'green-at-baseline' : 'no-tests';
}

function wentBadly(run: TestRun): boolean {
  return run.problem !== undefined || [...run.tests.values()].includes('failed');
}

function everPassing(runs: TestRun[]): string[] {
  const ids = runs.flatMap((run) =>
    [...run.tests].filter(([, status]) => status === 'passed').map(([id]) => id),
  );
  return [...new Set(ids)].sort();
}

function steadilyPassing(runs: TestRun[]): string[] {
  const unreliable = new Set(unsteady(runs));
  return everPassing(runs).filter((id) => !unreliable.has(id));
}

function unsteady(runs: TestRun[]): string[] {
  const ids = everPassing(runs);
  return [...new Set(runs.flatMap((run) => notPassed(ids, run)))].sort();
}
