import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Bug } from '../../../domain/bench/project.ts';
import { writeAgent } from './agent.ts';
import { type Attempt, makeAttempts } from './attempts.ts';
import type { Cell, Cli } from './cli.ts';
import { borrowDependencies } from './dependencies.ts';
import type { Options } from './options.ts';
import { isAsGoodAs, newFailuresOf, OwnTests, type TestRun } from './outside.ts';
import { type RealFix, readRealFix, withTestsOf } from './real-fix.ts';

/** Both answers for one attempt. */
export interface Comparison extends Pick<Attempt, 'sort' | 'done'> {
  passes: boolean;
  newFailures: string[];
  log: string;
  cell: Cell | undefined;
  showCommand: string[];
}

interface Answered extends Attempt {
  run: TestRun;
}

export interface Measured {
  comparisons: Comparison[];
  /** Attempts whose tests never end. They are not scored, since that would take many timeouts. */
  hung: number;
}

/** A cell with no verdict agrees with neither answer. */
export function agrees({ passes, cell }: Comparison): boolean {
  return cell?.state === 'scored' && (cell.quality === 'solved') === passes;
}

export async function measureBug(
  bug: Bug,
  cli: Cli,
  options: Options,
): Promise<Measured | { whyNot: string }> {
  const whyUnarmed = await cli.arm(bug);
  if (whyUnarmed) return { whyNot: whyUnarmed };
  const fix = await readRealFix(bug);
  if (!fix) return { whyNot: 'the benchmark cannot edit its language' };
  const command = options.testCommand ?? usualCommandOf(bug, fix);
  if (!command) return { whyNot: 'it has no usual test command. Give one with --test-command' };

  const tests = new OwnTests(bug, fix, await borrowDependencies(bug), command);
  const withRealFix = await tests.runOnRealFix();
  if (withRealFix.code !== 0 && withRealFix.failures.length === 0)
    return { whyNot: `"${command}" does not run with the real fix. ${remedyFor(withRealFix)}` };
  const withoutFix = await tests.runOnAttempt(
    withTestsOf(fix, fix.baseline, fix.fixed),
    withRealFix,
  );
  if (isAsGoodAs(withoutFix, withRealFix))
    return { whyNot: `"${command}" does not show the bug. ${remedyFor(withoutFix)}` };

  const attempts = await makeAttempts(fix, `${options.seed} ${bug.name}`, options.attempts);
  const answered = await answerAll(attempts, tests, withRealFix, options.jobs);
  const ended = answered.filter(({ run }) => run.code !== null);
  const comparisons = await scoreAll(bug, ended, withRealFix, cli);
  return { comparisons, hung: answered.length - ended.length };
}

function remedyFor({ log }: TestRun): string {
  return `See ${log}, and give another with --test-command`;
}

function usualCommandOf({ settings }: Bug, { language }: RealFix): string | undefined {
  const usual = language.commands[settings.runner ?? ''];
  return usual ? `${usual} ${settings.runnerArgs ?? ''}`.trim() : settings.suiteCommand;
}

function answerAll(
  attempts: Attempt[],
  tests: OwnTests,
  withRealFix: TestRun,
  jobs: number,
): Promise<Answered[]> {
  const limit = pLimit(jobs);
  const answer = async (attempt: Attempt): Promise<Answered> => ({
    ...attempt,
    run: await tests.runOnAttempt(attempt.draft.treeToTest, withRealFix),
  });
  return Promise.all(attempts.map((attempt) => limit(answer, attempt)));
}

async function scoreAll(
  bug: Bug,
  attempts: Answered[],
  withRealFix: TestRun,
  cli: Cli,
): Promise<Comparison[]> {
  const folder = join(bug.bench.root, 'agents');
  const written = attempts.map((one) => ({ ...one, candidate: writeAgent(one.draft, folder) }));
  const candidates = written.map(({ candidate }) => candidate);
  const cells = await cli.driveAndScore(bug, candidates);
  return written.map(({ sort, done, run, candidate: { key } }) => ({
    sort,
    done,
    passes: isAsGoodAs(run, withRealFix),
    newFailures: newFailuresOf(run, withRealFix),
    log: run.log,
    cell: cells.find(({ candidate }) => candidate === key),
    showCommand: cli.showCommand(bug, key),
  }));
}
