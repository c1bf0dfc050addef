import { ownersOf } from '../../adapters/runners/ids.ts';
import { firstErrorLine, linesFromError } from '../../adapters/text/excerpt.ts';
import { DEFAULT_TEST_TIMEOUT_MS, type TestSettings } from '../../manifest/types.ts';
import { groupBy } from '../bench/maps.ts';
import { type Bug, bugOf, type Project } from '../bench/project.ts';
import { idsWith, type TestRun } from '../judge/test-run.ts';
import type { Failure } from './adjustments.ts';
import { keyFor } from './likely-key.ts';

export interface SuiteCheck {
  passed: number;
  failed: number;
  skipped: number;
  /** The ids of those that failed. */
  failing: string[];
  /** How long they took, with the build. */
  seconds: number;
  /** What to fix, if most tests fail or do not load. */
  problem?: string;
  /** What may keep bugs from arming, though init can go on. */
  warnings: string[];
}

/** With the failure, if other settings might do better. */
export type CheckedSuite = SuiteCheck & { failure?: Failure };

/** The reason of a run that only needed more time. */
export const TOO_SLOW = 'too-slow';

/** Several bugs are tested at once, so each run may take this many times as long as one alone. */
const SLOWDOWN = 5;

export function notRun(problem: string): SuiteCheck {
  return { passed: 0, failed: 0, skipped: 0, failing: [], seconds: 0, problem, warnings: [] };
}

export function suiteCheckOf(run: TestRun, seconds: number, settings?: TestSettings): CheckedSuite {
  const { command, output, problem } = run;
  const failing = idsWith('failed', run);
  const [passed, skipped] = [idsWith('passed', run).length, idsWith('skipped', run).length];
  const counts = { passed, failed: failing.length, skipped, failing, seconds };
  const log = `$ ${command.slice(0, 300)}\n${linesFromError(output, 15)}`;
  const reason = problem === 'timeout' ? problem : 'suite-failed';
  const failure = { reason: run.wasBusy ? TOO_SLOW : reason, log: `${log}\n[${problem}]` };
  const trouble = describeTrouble(run, counts);
  if (trouble)
    return { ...notRun(`${trouble} ${explain(run, settings)}\n${log}`), ...counts, failure };
  if (!problem) return { ...counts, warnings: [] };
  const consequence = 'Some tests did not load, and bugs that they cover will not arm.';
  return { ...counts, warnings: [`${consequence} ${explain(run, settings)}\n${log}`], failure };
}

/** Undefined if most of the tests pass. */
function describeTrouble(
  { tests, unloaded = [] }: TestRun,
  { passed, failed }: Pick<SuiteCheck, 'passed' | 'failed'>,
): string | undefined {
  if (passed === 0) return 'No test passed.';
  if (failed > passed) return `Most tests fail: ${failed}, and ${passed} pass.`;
  const loaded = ownersOf([...tests.keys()]).length;
  if (unloaded.length < loaded || unloaded.length < 2) return undefined;
  return `Most tests do not load: those of ${unloaded.length} files or packages, and ${loaded} do.`;
}

/** The commonest cause, and the key that would fix it. */
function explain(
  { failures = new Map(), output, problem }: TestRun,
  settings?: TestSettings,
): string {
  if (problem === 'timeout')
    return 'They did not end in time. If some hang, leave those out with runner_args. Else they need a longer timeout.';
  const messages = [...failures.values()].map(({ message }) => message.trim().split('\n')[0] ?? '');
  const alike = groupBy(messages.filter(Boolean), (message) =>
    message.replace(/\d+/g, '').slice(0, 60),
  );
  const [commonest] = [...alike.values()].sort((left, right) => right.length - left.length);
  const cause =
    (problem ? firstErrorLine(output) : undefined) ?? commonest?.[0] ?? firstErrorLine(output);
  const remedy = keyFor(cause ?? output) ?? usualRemedy(problem, settings);
  return cause ? `The commonest cause is:\n  ${cause.slice(0, 300)}\n${remedy}` : remedy;
}

function usualRemedy(problem: TestRun['problem'], settings?: TestSettings): string {
  if (!settings?.suiteCommand) return 'Set install, build, cwd or runner_args.';
  const remedy = 'Check test_cmd, install, build and cwd.';
  const path = problem === 'no-report' && settings.suiteReport?.path;
  return path
    ? `test_cmd left no report at ${path}, which the key report names. ${remedy}`
    : remedy;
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
    kind: 'fix',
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
