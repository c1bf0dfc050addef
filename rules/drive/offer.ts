import { InputError } from '../../manifest/input-error.ts';
import type { Offer, Plan } from '../../pipeline/plan.ts';
import { type Bench, sandboxOf } from '../bench/bench.ts';
import type { Cell } from '../bench/cell.ts';

export function cellOfOffer(offer: Offer): Cell {
  return offer.task.subject as Cell;
}

/** Why a plan cannot run as the command was given, if it cannot. */
export async function objectionTo(
  bench: Bench,
  plan: Plan,
  maxCost: number | undefined,
): Promise<string | undefined> {
  if (plan.offers.length === 0) return undefined;
  const { lack } = await sandboxOf(bench);
  if (lack)
    return `No agent was started: ${lack}. Mend that, or pass --sandbox none to let agents read this machine.`;
  const uncapped = plan.offers.find(({ terms }) => terms.cap === null);
  if (maxCost === undefined || !uncapped) return undefined;
  const { where, key } = cellOfOffer(uncapped).candidate;
  return `${where}: --max-cost cannot bound ${key}, which has no cap. Give it a max_cost_usd.`;
}

export async function refuseUnsafePlan(
  bench: Bench,
  plan: Plan,
  maxCost: number | undefined,
): Promise<void> {
  const objection = await objectionTo(bench, plan, maxCost);
  if (objection) throw new InputError(objection);
}
