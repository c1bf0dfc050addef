import { someOf } from '../bench/words.ts';
import type { Judgement } from '../evidence/documents.ts';
import type { Settled } from './doubt.ts';
import type { RunProblem, TestRun } from './test-run.ts';

/** What the tests say of a tree, with every doubt settled. */
export interface Findings {
  oracle: Settled;
  /** Undefined if the suite did not run. */
  suite?: Settled & { alreadyFailing: string[]; problem?: RunProblem };
}

export type Decision = Pick<
  Judgement,
  'quality' | 'reason' | 'failed' | 'broke' | 'suite_pass' | 'flaky' | 'already_failing'
> & {
  /** The real fix's run, where that is what needs explaining. */
  control?: TestRun;
};

/** Gives `solved`, `partial` or `failed`, or no quality if the real fix did not do better. */
export function decideQuality({ oracle, suite }: Findings, problem?: RunProblem): Decision {
  const { failed } = oracle;
  const broke = suite?.failed ?? [];
  const details = {
    failed,
    broke,
    suite_pass: suite ? broke.length === 0 : null,
    flaky: [...oracle.flaky, ...(suite?.flaky ?? [])].sort(),
    already_failing: suite?.alreadyFailing ?? [],
  };
  if (oracle.unconfirmed.length > 0)
    return { ...details, ...noVerdict(oracle.unconfirmed, oracle) };
  if (failed.length > 0)
    return { ...details, quality: 'failed', reason: problem ?? 'oracle-failed' };
  if (suite?.unconfirmed.length) return { ...details, ...noVerdict(suite.unconfirmed, suite) };
  if (broke.length === 0) return { ...details, quality: 'solved', reason: 'passed' };
  return { ...details, quality: 'partial', reason: suite?.problem ?? 'broke-other-tests' };
}

function noVerdict(
  ids: string[],
  { control }: Settled,
): Pick<Decision, 'quality' | 'reason' | 'control'> {
  const tests = someOf(
    ids.map((id) => `"${id}"`),
    3,
  );
  const problem = control?.problem ? ` (${control.problem})` : '';
  const remedy = 'Run "bakeoff score": it arms the bug again, and scores this attempt for free.';
  return {
    quality: null,
    reason: `The real fix also fails ${tests} on this machine${problem}. ${remedy}`,
    control,
  };
}
