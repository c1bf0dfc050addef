import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Copies, Published } from '../../domain/report/files.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Task } from '../../pipeline/rule.ts';
import { strength } from '../../rules/strength.ts';
import type { MatrixStatus } from '../status/matrix.ts';
import {
  type ApprovalFlags,
  type AskApproval,
  type CellPlan,
  findObjection,
  newLimits,
} from './approval.ts';
import { EXIT } from './exit-codes.ts';
import { Run, type RunOptions } from './run.ts';
import { commandOf, reaches, type Target } from './targets.ts';

/** What a command asks of the graph. */
export interface BuildRequest {
  target: Target;

  /** Only `run`, `drive` and `demo` have these. */
  spending?: ApprovalFlags;
  /** For the demo's own scripts, which cost nothing. */
  approvesItself?: boolean;
  /** Measure each oracle's strength too. */
  strength?: boolean;
  /** Run the target's own rule even where its result is current. */
  again?: boolean;
  narrow?: boolean;
  copies?: Copies;
}

export interface RunResult {
  run: Run;
  status: MatrixStatus;
  /** What still waits for approval. */
  plan: CellPlan;
  /** Why it does, where that is more than nobody having approved it. */
  refusal?: 'void' | 'budget';
  /** With --until-decided: whether what still waits is not worth driving. */
  isSettled: boolean;
  published?: Published;
  exitCode: number;
}

/** Builds a target with no TUI: all the free work, and the drives if the flags approve them. */
export async function execute(
  matrix: Matrix,
  request: BuildRequest,
  options: RunOptions,
  stopStarting: AbortSignal,
): Promise<RunResult> {
  const mustRun = (task: Task): boolean =>
    request.again === true && commandOf(task) === request.target;
  const run = new Run(matrix, request.target, {
    ...options,
    mustRun,
    checksFiles: request.spending !== undefined || request.target === 'audit',
    untilDecided: request.spending?.untilDecided,
  });
  if (request.spending?.yes) await startBesideDrives(run, request.spending, stopStarting);
  else await run.doFreeWork();
  if (request.strength)
    await Promise.all(matrix.bugs.map((bug) => run.build.resolve(strength(bug))));
  const refusal = await spendIfApproved(run, request, stopStarting);
  await run.finishFreeWork();
  return finish(run, request, { refusal, interrupted: stopStarting.aborted });
}

/** An objection may be to a drive that its gates will block, so then they all run first. */
async function startBesideDrives(
  run: Run,
  flags: ApprovalFlags,
  stopStarting: AbortSignal,
): Promise<void> {
  await run.startFreeWork(stopStarting);
  if (await findObjection(run.plan(), newLimits(flags, stopStarting))) await run.finishFreeWork();
}

/** Spends if the flags or the operator approve the plan. Returns why some of it did not start. */
export async function spendIfApproved(
  run: Run,
  { spending, approvesItself }: Pick<BuildRequest, 'spending' | 'approvesItself'>,
  stopStarting: AbortSignal,
  ask?: AskApproval,
): Promise<RunResult['refusal']> {
  if (!spending) return undefined;
  const limits = newLimits(spending, stopStarting);
  const plan = run.plan();
  const isApproved =
    spending.yes ||
    approvesItself ||
    (ask && plan.offers.length > 0 && (await ask(plan, await findObjection(plan, limits))));
  const digest = isApproved ? plan.digest : spending.approve;
  if (digest === undefined) return undefined;
  const left = await run.spend({ ...plan, digest }, limits);
  if (left === 'void') return 'void';
  return left.length > 0 ? 'budget' : undefined;
}

export async function finish(
  run: Run,
  request: BuildRequest,
  { refusal, interrupted }: { refusal?: RunResult['refusal']; interrupted: boolean },
): Promise<RunResult> {
  const published = await run.publish(request);
  const status = await run.status();
  const plan = reaches(run.target, 'drive') ? run.plan() : run.plan([]);
  const isSettled = plan.offers.length > 0 && run.batches?.hasNothingToDrive(plan.offers) === true;
  const isWaiting = refusal !== undefined || (plan.offers.length > 0 && !isSettled);
  const needsApproval = request.spending !== undefined && isWaiting;
  const exitCode = needsApproval ? EXIT.approval : exitCodeOf(run, status);
  return {
    run,
    status,
    plan,
    refusal,
    isSettled,
    published,
    exitCode: interrupted ? EXIT.interrupted : exitCode,
  };
}

function exitCodeOf(run: Run, { bugs, cells }: MatrixStatus): number {
  if ([...run.errors].some((error) => error instanceof InputError)) return EXIT.usage;
  const asked = (step: Target): boolean => reaches(run.target, step);
  const failures = [
    run.errors.size > 0,
    bugs.some(({ state, arming }) => state === 'rejected' && (asked('arm') || !arming)),
    asked('audit') &&
      cells.some(({ findings }) => findings?.some(({ severity }) => severity === 'blocks')),
    asked('audit') && cells.some(({ state }) => state === 'blocked'),
    asked('drive') && cells.some(({ state }) => state === 'error'),
    cells.some(({ cell, state }) => state === 'interrupted' && run.driven.has(cell.name)),
  ];
  return failures.includes(true) ? EXIT.failed : EXIT.done;
}
