import { describeMissingCap } from '../../domain/attempt/caps.ts';
import { findSandbox } from '../../domain/bench/bench.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import type { Offer, Plan } from '../../pipeline/plan.ts';
import { Budget, type Limits } from '../../pipeline/spend.ts';

export type CellOffer = Offer<Cell>;
export type CellPlan = Plan<Cell>;

/** How a command line approves. */
export interface ApprovalFlags {
  approve?: string;
  yes?: boolean;
  maxCost?: number;
  driveJobs: number;
  untilDecided?: boolean;
}

/** Shows a plan to the operator, and tells whether they approved it. */
export type AskApproval = (plan: CellPlan, objection: string | undefined) => Promise<boolean>;

/** Call it once for a command: each call starts a new budget. */
export function newLimits(flags: ApprovalFlags | undefined, stopStarting: AbortSignal): Limits {
  return { jobs: flags?.driveJobs ?? 1, budget: new Budget(flags?.maxCost), stopStarting };
}

/** Why a plan may not run, even if it is approved. */
export async function findObjection(
  { offers }: CellPlan,
  { budget }: Limits,
): Promise<string | undefined> {
  if (!offers[0]) return undefined;
  const { unavailableReason, stoppedEngine } = await findSandbox(offers[0].task.subject.bench);
  if (unavailableReason) {
    const remedy = stoppedEngine
      ? 'Then run this again.'
      : 'Fix that, or pass --sandbox none to let agents read this machine.';
    return `No agent was started: ${unavailableReason}. ${remedy}`;
  }
  const uncapped = offers.find(({ terms }) => terms.cap === null);
  if (budget.limit === undefined || !uncapped) return undefined;
  const { candidate } = uncapped.task.subject;
  return `${candidate.where}: --max-cost cannot bound ${describeMissingCap(candidate)}`;
}
