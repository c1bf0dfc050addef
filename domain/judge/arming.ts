// What arming gives. prove-oracle.ts is its first step, and add-suite.ts its second.

import type { TestFailure } from '../../adapters/runners/runner.ts';
import { digestOf } from '../../cache/digest.ts';
import type { Proof } from '../evidence/documents.ts';
import type { Composition } from './files/compose.ts';
import type { Reason } from './proof.ts';
import type { TestRun } from './test-run.ts';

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

/** After the first step, the proof knows only the tests in the oracle's files, from one run a side. */
export interface Proved extends Armed {
  /** What the second step must know of the RED run, to repeat it. */
  atBaseline: {
    testsFrom: Proof['tests_from'];
    failedToCompile: boolean;
    /** The fail-to-pass tests that did not load. */
    unreported: string[];
  };
}

interface Rejected {
  armed: false;
  reason: Reason;
  logs: Logs;
}

export type Arming = Armed | Rejected;
export type Proving = Proved | Rejected;

const LOG_LENGTH = 16_000;

/** Of `failures`, it keeps those of the proof's fail-to-pass tests. */
export function armedWith(proof: Proof, shown: Pick<Armed, 'failures' | 'logs'>): Armed {
  const failures = shown.failures.filter(({ id }) => proof.fail_to_pass.includes(id));
  return { armed: true, proof, digest: digestOf(proof), logs: shown.logs, failures };
}

export function rejected(reason: Reason, logs: Logs): Rejected {
  return { armed: false, reason, logs };
}

export function kindOfRed(ids: string[], { unreported }: Proved['atBaseline']): Proof['red'] {
  return ids.every((id) => unreported.includes(id)) ? 'compile' : 'assertion';
}

export function testsFromOf({ testsFrom }: Composition): Proof['tests_from'] {
  return testsFrom === 'fix' ? 'fix' : undefined;
}

export function logOf(run: TestRun): string {
  const exit = run.exitCode === null ? 'killed' : `exit ${run.exitCode}`;
  const ending = [exit, run.problem].filter(Boolean).join(', ');
  return `$ ${run.command}\n${run.output.slice(-LOG_LENGTH).trimEnd()}\n[${ending}]`;
}

/** Describes the first step's result. */
export function describeProved(arming: Arming): string {
  if (!arming.armed) return arming.reason;
  return `proved, ${arming.proof.fail_to_pass.length} fail-to-pass`;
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
