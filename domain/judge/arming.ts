import { digestOf } from '../../cache/digest.ts';
import type { Bug } from '../bench/project.ts';
import type { Proof } from '../evidence/documents.ts';
import { examine } from './examine.ts';
import { compareOracle, compareSuite, type Reason } from './proof.ts';
import type { TestContext } from './test-context.ts';
import type { TestRun } from './test-run.ts';
import { runPlainSuite } from './test-tree.ts';

/** The output of the oracle on each side. */
export interface Logs {
  baseline: string;
  fix: string;
}

export interface Armed {
  armed: true;
  proof: Proof;
  digest: string;
  logs: Logs;
}

export type Arming = Armed | { armed: false; reason: Reason; logs: Logs };

export async function prove(test: TestContext): Promise<Arming> {
  const { bug, context } = test;
  const { resolved } = test.inputs;
  if (bug.oracleText?.trim() === '')
    return { armed: false, reason: 'no-tests', logs: { baseline: '', fix: '' } };

  context.progress('oracle at the baseline');
  const noop = await examine(test, resolved.baseline, async (tests) => ({
    oracle: await repeat(bug, () => tests.oracle()),
    suite: [],
  }));

  context.progress('oracle with the fix');
  const fixed = await examine(test, resolved.reference, async (tests) => {
    const oracle = await repeat(bug, () => tests.oracle());
    if ('reason' in compareOracle(noop.oracle, oracle) || !tests.hasSuite)
      return { oracle, suite: [] };
    context.progress('suite with the fix');
    return { oracle, suite: await repeat(bug, () => tests.suite()) };
  });
  const finding = compareOracle(noop.oracle, fixed.oracle);
  const logs = { baseline: logOf(noop.oracle), fix: logOf(fixed.oracle) };
  if ('reason' in finding) return { armed: false, reason: finding.reason, logs };

  context.progress('suite at the baseline');
  const hasSuite = fixed.suite.length > 0;
  const suite = hasSuite
    ? compareSuite(await runPlainSuite(test), fixed.suite)
    : { pass_to_pass: [], flaky: [] };
  const proof: Proof = {
    ...finding,
    pass_to_pass: suite.pass_to_pass,
    flaky: [...new Set([...finding.flaky, ...suite.flaky])].sort(),
    evidence: bug.oracle.run && !bug.oracle.report ? 'exit-code' : 'per-test',
  };
  return { armed: true, proof, digest: digestOf(proof), logs };
}

/** Stops at a hang: waiting for it again would tell nothing more. */
async function repeat(bug: Bug, run: () => Promise<TestRun>): Promise<TestRun[]> {
  const runs: TestRun[] = [];
  while (runs.length < bug.settings.repeats && runs.at(-1)?.problem !== 'timeout')
    runs.push(await run());
  return runs;
}

const LOG_LENGTH = 16_000;

/** The first run that went badly, or else the first. */
function logOf(runs: TestRun[]): string {
  const run = runs.find(({ exitCode }) => exitCode !== 0) ?? runs[0];
  if (!run) return '';
  const ending = [run.exitCode === null ? 'killed' : `exit ${run.exitCode}`, run.problem]
    .filter(Boolean)
    .join(', ');
  return `$ ${run.command}\n${run.output.slice(-LOG_LENGTH).trimEnd()}\n[${ending}]`;
}

export function describeArming(arming: Arming): string {
  if (!arming.armed) return arming.reason;
  const { fail_to_pass, pass_to_pass, flaky, red, evidence } = arming.proof;
  const notes = [
    evidence === 'exit-code'
      ? 'by exit code'
      : `${fail_to_pass.length} fail-to-pass, ${pass_to_pass.length} pass-to-pass`,
    red === 'compile' && 'RED only because the oracle does not load',
    flaky.length > 0 && `${flaky.length} flaky left out`,
  ];
  return `armed, ${notes.filter(Boolean).join(', ')}`;
}
