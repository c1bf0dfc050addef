import type { TestFailure } from '../../adapters/runners/runner.ts';
import { digestOf } from '../../cache/digest.ts';
import { changesDependencies } from '../bench/resolved-bug.ts';
import type { Proof } from '../evidence/documents.ts';
import { type Examination, examine, type Runs } from './examine.ts';
import {
  coversOracle,
  findFailToPass,
  findGuards,
  isRed,
  isSuiteUsable,
  type Reason,
  whyNotGreen,
  whyNotRed,
} from './proof.ts';
import { repeatTests, steadinessOf } from './repeat.ts';
import type { TestContext } from './test-context.ts';
import { notPassed, type TestRun } from './test-run.ts';
import type { TestTree } from './test-tree.ts';

/** The output of the oracle on each side, and of the suite if it went badly with the fix. */
export interface Logs {
  baseline: string;
  fix: string;
  suite?: string;
  /** Of the services, in the last of those runs. */
  services?: string;
}

export interface Armed {
  armed: true;
  proof: Proof;
  digest: string;
  /** How the first fail-to-pass tests failed at the baseline. */
  failures: (TestFailure & { id: string })[];
  logs: Logs;
}

export type Arming = Armed | { armed: false; reason: Reason; logs: Logs };

/** One side of a bug after its first runs, with its tree still built. */
interface TestedSide<First extends Runs = Runs> extends Examination<First> {
  tests: TestTree;
}

type Baseline = TestedSide<{ oracle: TestRun }>;

const LOG_LENGTH = 16_000;
const MOST_FAILURES = 12;

/**
 * Runs the oracle once at the baseline and the suite once with the fix, and then repeats only the
 * tests that went from RED to GREEN. Each side is built once.
 */
export async function prove(test: TestContext): Promise<Arming> {
  if (test.bug.oracleText?.trim() === '') return rejected('no-tests', { baseline: '', fix: '' });
  test.context.progress('oracle at the baseline');
  return examine(test, {
    tree: test.inputs.resolved.baseline,
    firstRuns: async (tests) => ({ oracle: await tests.oracle() }),
    finish: (examination, tests) => proveWithFix(test, { ...examination, tests }),
  });
}

async function proveWithFix(test: TestContext, baseline: Baseline): Promise<Arming> {
  const red = baseline.runs.oracle;
  const reason = whyNotRed(red);
  if (reason) return rejected(reason, { baseline: logOf(red), fix: '', services: red.servicesLog });
  test.context.progress('tests with the fix');
  return examine(test, {
    tree: test.inputs.resolved.reference,
    firstRuns: (tests) => runWithFix(tests, red),
    finish: (examination, tests) => conclude(test, baseline, { ...examination, tests }),
  });
}

/** The oracle gets a run of its own only where the suite cannot tell how it did. */
async function runWithFix(tests: TestTree, baseline: TestRun): Promise<Runs> {
  if (!tests.hasSuite) return { oracle: await tests.oracle() };
  if (baseline.problem) {
    const oracle = await tests.oracle();
    const isPromising = findFailToPass(baseline, { oracle }).length > 0;
    return { oracle, suite: isPromising ? await tests.suite() : undefined };
  }
  const suite = await tests.suite();
  return { suite, oracle: coversOracle(suite, baseline) ? undefined : await tests.oracle() };
}

async function conclude(test: TestContext, baseline: Baseline, fix: TestedSide): Promise<Arming> {
  const red = baseline.runs.oracle;
  const { oracle, suite } = fix.runs;
  const logs = {
    baseline: logOf(red),
    fix: logOf(oracle ?? suite),
    suite: suite?.exitCode === 0 ? undefined : logOf(suite),
    services: (oracle ?? suite)?.servicesLog,
  };
  const turned = findFailToPass(red, fix.runs);
  if (turned.length === 0) return rejected(whyNotGreen(red, oracle ?? red), logs);
  const given = await runAsGiven(test, red);
  const candidates = notPassed(turned, given);
  if (candidates.length === 0) return rejected('green-at-baseline', logs);
  if (suite && !isSuiteUsable(suite)) return rejected('suite-failed', logs);

  test.context.progress('repeating the fail-to-pass tests');
  const steady = await keepSteady(candidates, test.bug.settings.repeats, baseline, fix);
  if (steady.length === 0) return rejected('flaky', logs);
  const { run, report } = test.bug.oracle;
  const proof: Proof = {
    fail_to_pass: steady,
    ...findGuards(fix.runs, candidates),
    flaky: candidates.filter((id) => !steady.includes(id)),
    red: steady.some((id) => red.tests.has(id)) ? 'assertion' : 'compile',
    evidence: run && !report ? 'exit-code' : 'per-test',
    tests_from: fix.composition.testsFrom === 'fix' ? 'fix' : undefined,
  };
  return { armed: true, proof, digest: digestOf(proof), logs, failures: failuresOf(steady, given) };
}

/** The oracle at the baseline with the dependencies that an agent has, which are usually the fix's. */
async function runAsGiven(test: TestContext, red: TestRun): Promise<TestRun> {
  const { resolved } = test.inputs;
  if (!changesDependencies(resolved)) return red;
  return examine(test, {
    tree: resolved.baseline,
    options: { dependencies: 'baseline' },
    firstRuns: async (tests) => ({ oracle: await tests.oracle() }),
    finish: async ({ runs }) => runs.oracle,
  });
}

/**
 * The tests that pass each time with the fix, and fail each time without it. A test that is run
 * alone and then again among the others gets a second chance, which the one more run with the fix
 * makes up for: with three repeats, a coin toss is kept 15 times in 1,024.
 */
async function keepSteady(
  ids: string[],
  repeats: number,
  baseline: Baseline,
  fix: TestedSide,
): Promise<string[]> {
  if (repeats === 1) return ids;
  const withFix = await repeatTests(fix.tests, {
    scope: 'oracle',
    ids,
    expected: 'passed',
    times: repeats,
  });
  const passing = ids.filter((id) => steadinessOf(id, withFix) === 'passes');
  if (baseline.runs.oracle.compileFailure === 'reported') return passing;
  const without = await repeatTests(baseline.tests, {
    scope: 'oracle',
    ids: passing,
    expected: 'failed',
    times: repeats - 1,
    timesWhole: repeats,
  });
  return passing.filter((id) => without.every((run) => isRed(id, run)));
}

function failuresOf(ids: string[], { failures = new Map() }: TestRun): Armed['failures'] {
  const described = ids.filter((id) => failures.has(id)).slice(0, MOST_FAILURES);
  return described.map((id) => ({ ...(failures.get(id) as TestFailure), id }));
}

function rejected(reason: Reason, logs: Logs): Arming {
  return { armed: false, reason, logs };
}

function logOf(run: TestRun | undefined): string {
  if (!run) return '';
  const exit = run.exitCode === null ? 'killed' : `exit ${run.exitCode}`;
  const ending = [exit, run.problem].filter(Boolean).join(', ');
  return `$ ${run.command}\n${run.output.slice(-LOG_LENGTH).trimEnd()}\n[${ending}]`;
}

export function describeArming(arming: Arming): string {
  if (!arming.armed) return arming.reason;
  const { fail_to_pass, pass_to_pass, failing_with_fix = [], flaky, red, evidence } = arming.proof;
  const counts = `${fail_to_pass.length} fail-to-pass, ${pass_to_pass.length} pass-to-pass`;
  const notes = [
    evidence === 'exit-code' ? 'by exit code' : counts,
    red === 'compile' && 'RED only because the oracle does not load',
    flaky.length > 0 && `${flaky.length} flaky left out`,
    failing_with_fix.length > 0 && `${failing_with_fix.length} failing with the real fix`,
  ];
  return `armed, ${notes.filter(Boolean).join(', ')}`;
}
