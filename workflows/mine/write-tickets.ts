import { findAgent } from '../../adapters/agents/index.ts';
import type { Matrix } from '../../domain/bench/matrix.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { countAttemptedCells, type UsableAttempt } from '../../domain/evidence/attempts.ts';
import { adoptTicket, ticketCell } from '../../domain/mining/ticket/written.ts';
import { InputError } from '../../manifest/input-error.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { prove } from '../../rules/prove.ts';
import { writeTicket } from '../../rules/ticket.ts';
import { readArmedBug } from '../review/armed-bugs.ts';
import type { ApprovalFlags, AskApproval, CellPlan } from '../run/approval.ts';
import { spendIfApproved } from '../run/execute.ts';
import { EXIT } from '../run/exit-codes.ts';
import { Run, type RunOptions } from '../run/run.ts';
import type { Goal } from '../run/targets.ts';

export interface WrittenTickets {
  /** How many bugs were to get a ticket, and the ids of those that did. */
  wanted: number;
  written: string[];
  /** What still waits for approval. */
  plan: CellPlan;
  errors: Error[];
  exitCode: number;
}

const TICKETS: Goal = {
  bugTasks: (bug) => [prove(bug)],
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
  await spendIfApproved(run, { spending }, stopStarting, ask);
  const [wanted, written, plan] = [run.matrix.cells.length, await adoptAll(run), run.plan()];
  const exitCode = exitCodeOf(plan, wanted - written.length);
  return { wanted, written, plan, errors: [...run.errors], exitCode };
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

function exitCodeOf(plan: CellPlan, unwritten: number): number {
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
