import { type Outcome, outputOf } from './outcome.ts';
import type { Offer } from './plan.ts';

export interface Spending {
  /** How many paid tasks run at once. */
  jobs: number;
  maxCost?: number;
  /** Once aborted, running tasks finish and no more start. */
  stopStarting: AbortSignal;
  /** Called as each paid task ends. */
  after?(offer: Offer): void;
  /** Chooses the offers to run next, once all earlier ones have ended. None ends the spending. */
  nextRound?(waiting: Offer[]): Promise<Offer[]>;
}

type Launch = (offer: Offer, stopReason: string | undefined) => Promise<Outcome>;

/**
 * Runs approved offers in their order, within the budget. Returns those that were to start, and
 * could not.
 */
export async function spendOn(
  offers: Offer[],
  spending: Spending,
  launch: Launch,
): Promise<Offer[]> {
  const budget = new Budget(spending.maxCost);
  const stopReasons = new Map<string, string>();
  const running = new Set<Promise<void>>();

  async function run(offer: Offer): Promise<void> {
    const { rule, subject } = offer.task;
    const output = outputOf(await launch(offer, stopReasons.get(offer.terms.group)));
    if (output !== undefined && rule.paid) {
      budget.settle(offer.terms.cap, rule.paid.cost(subject, output));
      const reason = rule.paid.stopReason(output);
      if (reason && !stopReasons.has(offer.terms.group)) stopReasons.set(offer.terms.group, reason);
    }
    spending.after?.(offer);
  }

  /** Waits for a free place and for room in the budget, which a running task may yet give back. */
  async function admit(offer: Offer): Promise<boolean> {
    while (!spending.stopStarting.aborted) {
      if (running.size < spending.jobs && budget.reserve(offer.terms.cap)) return true;
      if (running.size === 0) return false;
      await Promise.race(running);
    }
    return false;
  }

  async function runRound(round: Offer[]): Promise<Offer[]> {
    let started = 0;
    for (const offer of round) {
      if (!(await admit(offer))) break;
      const job: Promise<void> = run(offer).finally(() => running.delete(job));
      running.add(job);
      started += 1;
    }
    await Promise.all(running);
    return round.slice(started);
  }

  const waiting = new Set(offers);
  while (waiting.size > 0) {
    const chosen = (await spending.nextRound?.([...waiting])) ?? offers;
    // Only what was approved may run, and only once.
    const round = chosen.filter((offer) => waiting.delete(offer));
    const left = await runRound(round);
    if (round.length === 0 || left.length > 0) return left;
  }
  return [];
}

/** Sums of cents are not exact in floating point. */
const TOLERANCE = 1e-9;

/**
 * Bounds what one invocation spends: a task starts only if its cap fits beside what is spent and
 * reserved.
 */
class Budget {
  private committed = 0;

  constructor(private readonly limit: number | undefined) {}

  reserve(cap: number | null): boolean {
    if (this.limit === undefined) return true;
    if (cap === null || this.committed + cap > this.limit + TOLERANCE) return false;
    this.committed += cap;
    return true;
  }

  /** Swaps a reservation for the real cost. An unknown cost counts as the cap. */
  settle(cap: number | null, cost: number | null): void {
    if (cap !== null && cost !== null) this.committed += cost - cap;
  }
}
