import { Budget } from './budget.ts';
import { type Outcome, outputOf } from './outcome.ts';
import type { Offer } from './plan.ts';

export interface Spending {
  /** How many paid tasks run at once. */
  jobs: number;
  maxCost?: number;
  /** Once aborted, running tasks finish and no more start. */
  windDown: AbortSignal;
  /** Called as each paid task ends. */
  after?(offer: Offer): void;
}

type Launch = (offer: Offer, halted: string | undefined) => Promise<Outcome>;

/** Runs approved offers in their order, within the budget. Returns those that did not start. */
export async function spendOn(
  offers: Offer[],
  spending: Spending,
  launch: Launch,
): Promise<Offer[]> {
  const budget = new Budget(spending.maxCost);
  const halts = new Map<string, string>();
  const running = new Set<Promise<void>>();

  async function run(offer: Offer): Promise<void> {
    const { rule, subject } = offer.task;
    const output = outputOf(await launch(offer, halts.get(offer.terms.group)));
    if (output !== undefined && rule.paid) {
      budget.settle(offer.terms.cap, rule.paid.cost(subject, output));
      const reason = rule.paid.halts(output);
      if (reason && !halts.has(offer.terms.group)) halts.set(offer.terms.group, reason);
    }
    spending.after?.(offer);
  }

  /** Waits for a free place and for room in the budget, which a running task may yet give back. */
  async function admit(offer: Offer): Promise<boolean> {
    while (!spending.windDown.aborted) {
      if (running.size < spending.jobs && budget.reserve(offer.terms.cap)) return true;
      if (running.size === 0) return false;
      await Promise.race(running);
    }
    return false;
  }

  let started = 0;
  for (const offer of offers) {
    if (!(await admit(offer))) break;
    const job: Promise<void> = run(offer).finally(() => running.delete(job));
    running.add(job);
    started += 1;
  }
  await Promise.all(running);
  return offers.slice(started);
}
