import type { TestStatus } from '../../adapters/runners/runner.ts';
import type { TestRun } from './test-run.ts';
import type { TestScope, TestTree } from './test-tree.ts';

/** What several runs say of a test. One that was not reported did not pass. */
export type Steadiness = 'passes' | 'fails' | 'varies';

export interface Repetition {
  scope: TestScope;
  ids: string[];
  /** What the tests did in the whole run that raised the question. */
  expected: TestStatus;
  times: number;
  /** How often all of the scope is run, if the tests behave otherwise alone. By default, `times`. */
  timesWhole?: number;
}

/**
 * Runs some tests again, alone if they behave alone as they did among the others. A test may rest
 * on what an earlier one did, and then only the whole scope tells anything about it.
 */
export async function repeatTests(tests: TestTree, repetition: Repetition): Promise<TestRun[]> {
  const { scope, ids, expected, times, timesWhole = times } = repetition;
  if (times === 0 || ids.length === 0) return [];
  const first = tests.canSelect(scope, ids) ? await tests.selected(scope, ids) : undefined;
  const isAlike =
    first?.problem === 'timeout' || ids.every((id) => first?.tests.get(id) === expected);
  const runs = first && isAlike ? [first] : [];
  const total = first && !isAlike ? timesWhole : times;
  while (runs.length < total && mayTellMore(runs, ids)) {
    runs.push(await (isAlike ? tests.selected(scope, ids) : tests.whole(scope, ids)));
  }
  return runs;
}

export function steadinessOf(id: string, runs: TestRun[]): Steadiness {
  const passes = runs.filter((run) => run.tests.get(id) === 'passed').length;
  if (passes === runs.length) return 'passes';
  return passes > 0 ? 'varies' : 'fails';
}

/** Waiting for a hang or a compiler again would tell nothing more. */
function mayTellMore(runs: TestRun[], ids: string[]): boolean {
  const last = runs.at(-1);
  if (last?.problem === 'timeout') return false;
  if (last?.compileFailure === 'reported' && !ids.some((id) => last.tests.has(id))) return false;
  return ids.some((id) => steadinessOf(id, runs) !== 'varies');
}
