import type { TestFailure, TestResult, TestStatus } from '../../adapters/runners/runner.ts';

/** Why a run says nothing, or not everything, about its tests. */
export type RunProblem =
  'timeout' | 'build-failed' | 'no-report' | 'report-too-large' | 'load-error' | 'could-not-run';

/** One run of the oracle or of the suite. */
export interface TestRun {
  command: string;
  exitCode: number | null;
  output: string;
  /** The end of the logs of its services. */
  servicesLog?: string;
  tests: Map<string, TestStatus>;
  /** What the runner said of the tests that failed. */
  failures?: Map<string, TestFailure>;
  problem?: RunProblem;
  /** It timed out while it was still printing. */
  wasBusy?: boolean;
  /** "unknown" is for a failed command of the user's own, which does not say why it failed. */
  compileFailure?: 'reported' | 'unknown';
  /** The files, packages or workspace members whose tests did not get to run. */
  unloaded?: string[];
  /** For tests that are listed under the proof's ids: the id that each has in this run. */
  newIds?: Map<string, string>;
}

/**
 * Numbers tests that share a name. If one of them fails they all do, so that no order of reporting
 * can hide it.
 */
export function byId(results: TestResult[]): Map<string, TestStatus> {
  const failed = new Set(results.filter(({ status }) => status === 'failed').map(({ id }) => id));
  const seen = new Map<string, number>();
  const tests = new Map<string, TestStatus>();
  for (const { id, status } of results) {
    const count = (seen.get(id) ?? 0) + 1;
    seen.set(id, count);
    tests.set(count === 1 ? id : `${id} #${count}`, failed.has(id) ? 'failed' : status);
  }
  return tests;
}

export function notPassed(ids: string[], run: TestRun): string[] {
  return ids.filter((id) => run.tests.get(id) !== 'passed');
}

/** An id as its runner gave it. */
export function withoutNumber(id: string): string {
  return id.replace(/ #\d+$/, '');
}

export function idsWith(status: TestStatus, run: TestRun): string[] {
  return [...run.tests.keys()].filter((id) => run.tests.get(id) === status);
}

/** Several runs as one. Where two report the same test, the earlier counts. */
export function mergeRuns(first: TestRun, ...others: TestRun[]): TestRun {
  const runs = [first, ...others];
  const shown = runs.find(({ exitCode }) => exitCode !== 0) ?? first;
  return {
    ...shown,
    tests: new Map(runs.toReversed().flatMap((run) => [...run.tests])),
    problem: runs.find((run) => run.problem)?.problem,
    compileFailure: runs.find((run) => run.compileFailure)?.compileFailure,
    newIds: new Map(runs.flatMap((run) => [...(run.newIds ?? [])])),
    unloaded: runs.flatMap((run) => run.unloaded ?? []),
  };
}
