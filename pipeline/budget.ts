/** Sums of cents are not exact in floating point. */
const TOLERANCE = 1e-9;

/** Bounds what one invocation spends: a task starts only if its cap fits beside what is spent and reserved. */
export class Budget {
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
