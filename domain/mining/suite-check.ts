import { lastLines } from '../../adapters/excerpt.ts';
import type { TestStatus } from '../../adapters/runners/runner.ts';
import { type Bug, bugOf, type Project } from '../bench/project.ts';
import type { TestRun } from '../judge/test-run.ts';

export interface SuiteCheck {
  passed: number;
  failed: number;
  /** What to fix, if no test passed. */
  problem?: string;
  /** What may keep bugs from arming, though init can go on. */
  warnings: string[];
}

const SETTINGS = 'install, build, cwd or runner_args';

export function notRun(problem: string): SuiteCheck {
  return { passed: 0, failed: 0, problem, warnings: [] };
}

export function isClean({ failed, problem, warnings }: SuiteCheck): boolean {
  return failed === 0 && !problem && warnings.length === 0;
}

export function suiteCheckOf({ tests, command, output, problem }: TestRun): SuiteCheck {
  const count = (wanted: TestStatus): number =>
    [...tests.values()].filter((status) => status === wanted).length;
  const counts = { passed: count('passed'), failed: count('failed') };
  const log = `$ ${command}\n${lastLines(output, 15)}`;
  if (counts.passed === 0)
    return { ...notRun(`No test passed. Set ${SETTINGS}.\n${log}`), ...counts };
  const consequence = 'Some tests did not load, and bugs that they cover will not arm.';
  const warning = `${consequence} Set ${SETTINGS}.\n${log}`;
  return { ...counts, warnings: problem ? [warning] : [] };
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
