// Tells a test that an attempt broke from a flaky one, by running it on both sides.

import type { TestRun } from './test-run.ts';

/**
 * `failed`: the attempt fails it more often than the real fix does. `unconfirmed`: it never passes
 * with the attempt, but the real fix does no better. `flaky`: anything else.
 */
export type Finding = 'failed' | 'unconfirmed' | 'flaky';

export type Sides<Value> = Record<'attempt' | 'fix', Value>;

export interface Comparison {
  ids: string[];
  run: Sides<() => Promise<TestRun>>;
  fails(id: string, run: TestRun): boolean;
  /** How many runs a side are enough, if each side gives the same result every time. */
  steadyRuns: number;
}

export interface Compared {
  findings: Map<string, Finding>;
  runs: Sides<TestRun[]>;
}

interface Tally {
  runs: number;
  failures: number;
}

/** A difference counts once chance would give it less often than this. */
const LEVEL = 0.02;
/** A test that fails half the time passes this many times in a row once in 64. */
const RUNS_FOR_EACH_FAILURE = 6;
const MOST_RUNS = 30;

/** Runs both sides in turn until there is a finding on each test. */
export async function compareSides(comparison: Comparison): Promise<Compared> {
  const { ids, run, fails } = comparison;
  const runs: Sides<TestRun[]> = { attempt: [], fix: [] };
  const findings = new Map<string, Finding>();
  const tally = (id: string, side: TestRun[]): Tally => ({
    runs: side.length,
    failures: side.filter((one) => fails(id, one)).length,
  });
  for (let open = ids; open.length > 0; open = open.filter((id) => !findings.has(id))) {
    const hasFailedAgain = open.some((id) => tally(id, runs.attempt).failures > 0);
    const side = nextSide(runs, hasFailedAgain);
    runs[side].push(await run[side]());
    const steadyRuns = runs.attempt.every(isNotWorthRepeating) ? 1 : comparison.steadyRuns;
    for (const id of open) {
      const finding = findingOf(tally(id, runs.attempt), tally(id, runs.fix), steadyRuns);
      if (finding) findings.set(id, finding);
    }
  }
  return { findings, runs };
}

/**
 * The order is fix, attempt, attempt, fix, and so on. Then neither a passing fault of the machine
 * nor one that comes every second time can fall on the attempt alone.
 */
function nextSide({ attempt, fix }: Sides<TestRun[]>, hasFailedAgain: boolean): keyof Sides<never> {
  if (fix.length > 0 && !hasFailedAgain) return 'attempt';
  if (fix.length === attempt.length) return fix.length % 2 === 0 ? 'fix' : 'attempt';
  return fix.length < attempt.length ? 'fix' : 'attempt';
}

/** Waiting for a hang or a compiler again would tell nothing more. */
function isNotWorthRepeating({ problem, compileFailure }: TestRun): boolean {
  return problem === 'timeout' || compileFailure === 'reported';
}

/** Undefined while more runs are needed. */
function findingOf(attempt: Tally, fix: Tally, steadyRuns: number): Finding | undefined {
  const neverPasses = attempt.failures === attempt.runs;
  if (neverPasses && Math.min(attempt.runs, fix.runs) >= steadyRuns) {
    if (fix.failures === 0) return 'failed';
    if (fix.failures === fix.runs) return 'unconfirmed';
  }
  if (chanceOfDifference(attempt, fix) < LEVEL) return 'failed';
  const excess = Math.max(0, attempt.failures - fix.failures);
  if (attempt.runs < Math.min(MOST_RUNS, RUNS_FOR_EACH_FAILURE * (excess + 1))) return undefined;
  return neverPasses ? 'unconfirmed' : 'flaky';
}

/** Fisher's exact test: how often at least as many of the failures would be the attempt's by chance. */
function chanceOfDifference(attempt: Tally, fix: Tally): number {
  const failures = attempt.failures + fix.failures;
  let ways = 0;
  for (let own = attempt.failures; own <= failures; own++)
    ways += choose(attempt.runs, own) * choose(fix.runs, failures - own);
  return ways / choose(attempt.runs + fix.runs, failures);
}

function choose(total: number, chosen: number): number {
  let ways = 1;
  for (let index = 0; index < chosen; index++) ways *= (total - index) / (index + 1);
  return ways;
}
