import { InputError } from '../manifest/input-error.ts';
import { type Plan, planOf } from '../pipeline/plan.ts';
import { strength } from '../rules/arm/strength.ts';
import type { Matrix } from '../rules/bench/matrix.ts';
import { Run } from '../rules/run.ts';
import type { Copies } from '../rules/summarize/summarize.ts';
import { reaches, type Target } from '../rules/targets.ts';
import type { Survey } from '../rules/view/survey.ts';
import { EXIT } from './exit.ts';
import type { SharedFlags, SpendingFlags } from './flags.ts';
import type { Interrupt } from './interrupt.ts';
import { withLog } from './with-log.ts';

/** What a command asks of the graph. */
export interface Request {
  target: Target;
  flags: SharedFlags;
  /** Only `run`, `drive` and `demo` have these. */
  spending?: SpendingFlags;
  /** For the demo's own scripts, which cost nothing. */
  approvesItself?: boolean;
  /** Measure each oracle's strength too. */
  strength?: boolean;
  narrow?: boolean;
  copies?: Copies;
}

export interface Finish {
  run: Run;
  survey: Survey;
  /** What still waits for approval. */
  plan: Plan;
  /** Why it does, where that is more than nobody having approved it. */
  refusal?: 'void' | 'budget';
  headline?: string;
  exitCode: number;
}

/** Builds a target with no TUI: all the free work, and the drives if the flags approve them. */
export function execute(matrix: Matrix, request: Request): Promise<Finish> {
  return withLog(request.flags, async (options, interrupt) => {
    const run = new Run(matrix, request.target, options);
    await run.advance();
    if (request.strength)
      await Promise.all(matrix.bugs.map((bug) => run.build.resolve(strength(bug))));
    const refusal = await spendAsFlagged(run, request, interrupt);
    return finish(run, request, { refusal, interrupted: interrupt.windDown.aborted });
  });
}

async function spendAsFlagged(
  run: Run,
  request: Request,
  interrupt: Interrupt,
): Promise<Finish['refusal']> {
  const { spending, approvesItself } = request;
  const digest = spending?.yes || approvesItself ? run.plan().digest : spending?.approve;
  if (!spending || digest === undefined) return undefined;
  const left = await run.spend(digest, {
    jobs: spending.driveJobs,
    maxCost: spending.maxCost,
    windDown: interrupt.windDown,
  });
  if (left === 'void') return 'void';
  return left.length > 0 ? 'budget' : undefined;
}

export async function finish(
  run: Run,
  request: Request,
  { refusal, interrupted }: { refusal?: Finish['refusal']; interrupted: boolean },
): Promise<Finish> {
  const headline = await run.publish(request);
  const survey = await run.survey();
  const plan = reaches(run.target, 'drive') ? run.plan() : planOf([]);
  const needsApproval =
    request.spending !== undefined && (refusal !== undefined || plan.offers.length > 0);
  const exitCode = needsApproval ? EXIT.approval : exitCodeOf(run, survey);
  return {
    run,
    survey,
    plan,
    refusal,
    headline,
    exitCode: interrupted ? EXIT.interrupted : exitCode,
  };
}

function exitCodeOf(run: Run, { bugs, cells }: Survey): number {
  if ([...run.errors].some((error) => error instanceof InputError)) return EXIT.usage;
  const asked = (step: Target): boolean => reaches(run.target, step);
  const failures = [
    run.errors.size > 0,
    bugs.some(({ state, arming }) => state === 'rejected' && (asked('arm') || !arming)),
    asked('audit') &&
      cells.some(({ findings }) => findings?.some(({ severity }) => severity === 'blocks')),
    asked('audit') && cells.some(({ state }) => state === 'blocked'),
    asked('drive') && cells.some(({ state }) => state === 'error'),
    cells.some(({ cell, state }) => state === 'interrupted' && run.driven.has(cell)),
  ];
  return failures.includes(true) ? EXIT.failed : EXIT.done;
}
