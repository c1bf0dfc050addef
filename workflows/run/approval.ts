import type { Cell } from '../../domain/bench/cell.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Build } from '../../pipeline/build.ts';
import type { Offer, Plan } from '../../pipeline/plan.ts';
import type { Task } from '../../pipeline/rule.ts';
import type { Spending } from '../../pipeline/spend.ts';

/** The operator's consent that one plan may run, and within what limits. */
export interface Approval extends Spending {
  digest: string;
  /** Why the sandbox that was wanted cannot be used. Nothing is spent then. */
  sandboxProblem?: string;
}

/** How a command line approves. */
export interface ApprovalFlags {
  approve?: string;
  yes?: boolean;
  maxCost?: number;
  driveJobs: number;
  untilDecided?: boolean;
}

/**
 * The one path that spends: for drives, ticket writing and workers alike. It runs `tasks` if the
 * approval is for exactly their plan, and returns the offers that did not start.
 */
export async function spendApproved(
  build: Build,
  tasks: Task[],
  approval: Approval,
): Promise<Offer[] | 'void'> {
  const plan = build.plan(tasks);
  const problem = plan.digest === approval.digest && whyPlanCannotRun(plan, approval);
  if (problem) throw new InputError(problem);
  return build.spend(tasks, approval.digest, approval);
}

export function whyPlanCannotRun(
  plan: Plan,
  { sandboxProblem, maxCost }: Pick<Approval, 'sandboxProblem' | 'maxCost'>,
): string | undefined {
  if (plan.offers.length === 0) return undefined;
  if (sandboxProblem) {
    const remedy = 'Fix that, or pass --sandbox none to let agents read this machine.';
    return `No agent was started: ${sandboxProblem}. ${remedy}`;
  }
  const uncapped = plan.offers.find(({ terms }) => terms.cap === null);
  if (maxCost === undefined || !uncapped) return undefined;
  const { where, key } = cellOfOffer(uncapped).candidate;
  return `${where}: --max-cost cannot bound ${key}, which has no cap. Give it a max_cost_usd.`;
}

export function cellOfOffer(offer: Offer): Cell {
  return offer.task.subject as Cell;
}
