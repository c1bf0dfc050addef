import { type Outcome, outputOf } from './outcome.ts';
import type { Offer } from './plan.ts';

/** The limits on a command's paid work. They hold for all its approvals together. */
export interface Limits {
  /** How many paid tasks run at once. */
  jobs: number;
  budget: Budget;
  /** Once aborted, running tasks finish and no more start. */
  stopStarting: AbortSignal;
}

export interface Spending<Subject> extends Limits {
  /** Resolves once a subject's gates have passed or failed. Only an early offer has to wait. */
  waitForGates?(subject: Subject): Promise<void> | undefined;
  /** Asked after that wait. An offer that no longer stands is dropped, and takes none of the budget. */
  stillStands?(offer: Offer<Subject>): boolean;
  /** Called as each paid task ends. */
  after?(subject: Subject): void;
  /** Chooses the offers to run next, once all earlier ones have ended. None ends the spending. */
  nextBatch?(waiting: Offer<Subject>[]): Promise<Offer<Subject>[]>;
}

/**
 * Runs approved offers in their order, within the budget. Returns those that were to start, and
 * could not.
 */
export async function spendOn<Subject>(
  offers: Offer<Subject>[],
  spending: Spending<Subject>,
  launch: (offer: Offer<Subject>, stopReason: string | undefined) => Promise<Outcome>,
): Promise<Offer<Subject>[]> {
  const { budget } = spending;
  const stopReasons = new Map<string, string>();
  const running = new Set<Promise<void>>();

  async function run(offer: Offer<Subject>): Promise<void> {
    const { rule, subject } = offer.task;
    const output = outputOf(await launch(offer, stopReasons.get(offer.terms.group)));
    const paid = output === undefined ? undefined : rule.paid;
    budget.settle(offer.terms.cap, paid?.cost(subject, output) ?? null);
    const reason = paid?.stopReason(output);
    if (reason && !stopReasons.has(offer.terms.group)) stopReasons.set(offer.terms.group, reason);
    spending.after?.(subject);
  }

  /** Waits for a free place and for room in the budget, which a running task may yet give back. */
  async function admit(offer: Offer<Subject>): Promise<boolean> {
    while (!spending.stopStarting.aborted) {
      if (running.size < spending.jobs && budget.reserve(offer.terms.cap)) return true;
      if (running.size === 0) return false;
      await Promise.race(running);
    }
    return false;
  }

  async function runBatch(batch: Offer<Subject>[]): Promise<Offer<Subject>[]> {
    let left: Offer<Subject>[] = [];
    for (const [index, offer] of batch.entries()) {
      await spending.waitForGates?.(offer.task.subject);
      if (spending.stillStands?.(offer) === false) continue;
      if (!(await admit(offer))) {
        left = batch.slice(index);
        break;
      }
      const job: Promise<void> = run(offer).finally(() => running.delete(job));
      running.add(job);
    }
    await Promise.all(running);
    return left;
  }

  const waiting = new Set(offers);
  while (waiting.size > 0) {
    const chosen = (await spending.nextBatch?.([...waiting])) ?? offers;
    // Only what was approved may run, and only once.
    const batch = chosen.filter((offer) => waiting.delete(offer));
    const left = await runBatch(batch);
    if (batch.length === 0 || left.length > 0) return left;
  }
  return [];
}

/** Sums of cents are not exact in floating point. */
const TOLERANCE = 1e-9;

/**
 * Bounds what one command spends: a task starts only if its cap fits beside what is spent and
 * reserved.
 */
export class Budget {
  /** What the tasks that have ended cost, and how many of them did not say. */
  readonly spent = { usd: 0, unknown: 0 };
  private committed = 0;

  constructor(readonly limit?: number) {}

  reserve(cap: number | null): boolean {
    if (this.limit === undefined) return true;
    if (cap === null || this.committed + cap > this.limit + TOLERANCE) return false;
    this.committed += cap;
    return true;
  }

  /** Swaps a reservation for the real cost. An unknown cost counts as the cap. */
  settle(cap: number | null, cost: number | null): void {
    if (cost === null) this.spent.unknown += 1;
    else this.spent.usd += cost;
    if (cap !== null && cost !== null) this.committed += cost - cap;
  }
}
