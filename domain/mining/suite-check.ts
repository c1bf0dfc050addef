import type { TestStatus } from '../../adapters/runners/runner.ts';
import { linesFromError } from '../../adapters/text/excerpt.ts';
import { DEFAULT_TEST_TIMEOUT_MS } from '../../manifest/types.ts';
import { type Bug, bugOf, type Project } from '../bench/project.ts';
import type { TestRun } from '../judge/test-run.ts';
import type { Failure } from './adjustments.ts';

export interface SuiteCheck {
  passed: number;
  failed: number;
  /** The ids of those. */
  failing: string[];
  /** How long they took, with the build. */
  seconds: number;
  /** What to fix, if no test passed. */
  problem?: string;
  /** What may keep bugs from arming, though init can go on. */
  warnings: string[];
}

/** With the failure, if other settings might do better. */
export type CheckedSuite = SuiteCheck & { failure?: Failure };

const SETTINGS = 'install, build, cwd or runner_args';

/** Several bugs are tested at once, so each run may take this many times as long as one alone. */
const SLOWDOWN = 5;

export function notRun(problem: string): SuiteCheck {
  return { passed: 0, failed: 0, failing: [], seconds: 0, problem, warnings: [] };
}

export function suiteCheckOf(
  { tests, command, output, problem }: TestRun,
  seconds: number,
): CheckedSuite {
  const having = (wanted: TestStatus): string[] =>
    [...tests.keys()].filter((id) => tests.get(id) === wanted);
  const failing = having('failed');
  const counts = { passed: having('passed').length, failed: failing.length, failing, seconds };
  const log = `$ ${command.slice(0, 300)}\n${linesFromError(output, 15)}`;
  const failure = { reason: 'suite-failed', log: `${log}\n[${problem}]` };
  if (counts.passed === 0)
    return { ...notRun(`No test passed. Set ${SETTINGS}.\n${log}`), ...counts, failure };
  if (!problem) return { ...counts, warnings: [] };
  const consequence = 'Some tests did not load, and bugs that they cover will not arm.';
  return { ...counts, warnings: [`${consequence} Set ${SETTINGS}.\n${log}`], failure };
}

/** A multiple of the default timeout, for a suite that would come near that. */
export function timeoutFor(suiteSeconds: number): string | undefined {
  const multiple = Math.ceil((SLOWDOWN * suiteSeconds * 1000) / DEFAULT_TEST_TIMEOUT_MS);
  return multiple > 1 ? `${(multiple * DEFAULT_TEST_TIMEOUT_MS) / 60_000}m` : undefined;
}

/** The rules work on bugs, so this is one whose baseline and fix are the same commit. */
export function bugForCommit(project: Project, commit: string): Bug {
  return bugOf(project, {
    id: 'HEAD',
    where: 'HEAD',
    fixSha: commit,
    baselineSha: commit,
    settings: project.settings,
    oracle: { fromFix: [] },
    title: '',
    ticket: '',
    ticketSource: 'manual',
    needsReview: false,
    fixSource: [],
    auditAllow: [],
    referenceOnly: false,
  });
}
