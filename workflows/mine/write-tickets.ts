import { findAgent } from '../../adapters/agents/index.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { UsableAttempt } from '../../domain/evidence/attempts.ts';
import { adoptTicket, ticketCell } from '../../domain/mining/ticket/written.ts';
import { InputError } from '../../manifest/input-error.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import type { Plan } from '../../pipeline/plan.ts';
import { inspect } from '../../rules/inspect.ts';
import { writeTicket } from '../../rules/ticket.ts';
import type { ApprovalFlags } from '../run/approval.ts';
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

const TICKETS: Goal = {
  bugTasks: (bug) => [inspect(bug)],
  lastTask: writeTicket,
  paidTask: writeTicket,
};

/** Has the matrix's one candidate write tickets, through the same plan and approval as a drive. */
export async function writeTickets(
  matrix: Matrix,
  spending: ApprovalFlags,
  options: RunOptions,
  stopStarting: AbortSignal,
): Promise<WrittenTickets> {
  const run = new Run(ticketMatrixOf(matrix), 'drive', options, TICKETS);
  await run.doFreeWork();
  await spendAsFlagged(run, { spending }, stopStarting);
  const [wanted, written, plan] = [run.matrix.cells.length, await adoptAll(run), run.plan()];
  const exitCode = exitCodeOf(plan, wanted - written.length);
  return { wanted, written, plan, errors: [...run.errors], exitCode };
}

function ticketMatrixOf(matrix: Matrix): Matrix {
  const [candidate] = matrix.candidates;
  if (!candidate || !findAgent(candidate.agent)) {
    throw new InputError(`${candidate?.key} starts no agent, so it cannot write tickets.`);
  }
  const needsTicket = (bug: Bug): boolean => bug.needsReview || bug.ticketSource === 'commit';
  const bugs = matrix.choice.bug ? matrix.bugs : matrix.bugs.filter(needsTicket);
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
    if (attempt?.status !== 'usable') continue;
    if (await adoptTicket(cell.bug, attempt as UsableAttempt)) written.push(cell.bug.id);
  }
  return written;
}
