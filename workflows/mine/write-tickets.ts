import { findAgent } from '../../adapters/agents/index.ts';
import { findSandbox } from '../../domain/bench/bench.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { countAttemptedCells, type UsableAttempt } from '../../domain/evidence/attempts.ts';
import { adoptTicket, ticketCell } from '../../domain/mining/ticket/written.ts';
import { InputError } from '../../manifest/input-error.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import type { Plan } from '../../pipeline/plan.ts';
import { arm } from '../../rules/arm.ts';
import { writeTicket } from '../../rules/ticket.ts';
import { readArmedBug } from '../review/armed-bugs.ts';
import { type ApprovalFlags, whyPlanCannotRun } from '../run/approval.ts';
import { spendAsFlagged } from '../run/execute.ts';
import { EXIT } from '../run/exit-codes.ts';
import { Run, type RunOptions } from '../run/run.ts';
import type { Goal } from '../run/targets.ts';

export interface WrittenTickets {
  /** How many bugs were to get a ticket, and the ids of those that did. */
  wanted: number;
  written: string[];
  /** What still waits for approval. */
  plan: Plan;
  errors: Error[];
  exitCode: number;
}

/** Shows a plan to the operator, and tells whether they approved it. */
export type AskApproval = (plan: Plan, objection: string | undefined) => Promise<boolean>;

const TICKETS: Goal = {
  bugTasks: (bug) => [arm(bug)],
  lastTask: writeTicket,
  paidTask: writeTicket,
};

/** Has the matrix's one candidate write tickets, through the same plan and approval as a drive. */
export async function writeTickets(
  matrix: Matrix,
  spending: ApprovalFlags,
  options: RunOptions,
  { stopStarting, ask }: { stopStarting: AbortSignal; ask?: AskApproval },
): Promise<WrittenTickets> {
  const run = new Run(ticketMatrixOf(matrix), 'drive', options, TICKETS);
  await run.doFreeWork();
  const approve = ask ? await askIfNeeded(run, spending, ask) : spending.approve;
  await spendAsFlagged(run, { spending: { ...spending, approve } }, stopStarting);
  const [wanted, written, plan] = [run.matrix.cells.length, await adoptAll(run), run.plan()];
  const exitCode = exitCodeOf(plan, wanted - written.length);
  return { wanted, written, plan, errors: [...run.errors], exitCode };
}

/** The digest of the plan, if it was approved. */
async function askIfNeeded(
  run: Run,
  { maxCost }: ApprovalFlags,
  ask: AskApproval,
): Promise<string | undefined> {
  const plan = run.plan();
  if (plan.offers.length === 0) return undefined;
  const { unavailableReason: sandboxProblem } = await findSandbox(run.matrix.bench);
  return (await ask(plan, whyPlanCannotRun(plan, { sandboxProblem, maxCost })))
    ? plan.digest
    : undefined;
}

function ticketMatrixOf(matrix: Matrix): Matrix {
  const [candidate] = matrix.candidates;
  if (!candidate || !findAgent(candidate.agent)) {
    throw new InputError(`${candidate?.key} starts no agent, so it cannot write tickets.`);
  }
  const needsTicket = (bug: Bug): boolean =>
    bug.needsReview || (['commit', 'observed'].includes(bug.ticketSource) && !bug.reviewed);
  const bugs = matrix.choice.bug
    ? matrix.bugs
    : matrix.bugs.filter((bug) => needsTicket(bug) && countAttemptedCells(bug) === 0);
  return { ...matrix, bugs, cells: bugs.map((bug) => ticketCell(bug, candidate)) };
}

function exitCodeOf(plan: Plan, unwritten: number): number {
  if (plan.offers.length > 0) return EXIT.approval;
  return unwritten > 0 ? EXIT.failed : EXIT.done;
}

async function adoptAll(run: Run): Promise<string[]> {
  const written: string[] = [];
  for (const cell of run.matrix.cells) {
    const attempt = outputOf(run.peek(writeTicket(cell)));
    const armed = attempt?.status === 'usable' && (await readArmedBug(cell.bug, run.peek));
    if (armed && (await adoptTicket(armed, attempt as UsableAttempt))) written.push(cell.bug.id);
  }
  return written;
}
