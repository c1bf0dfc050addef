const TICK_MS = 100;

/** A longer time between two ticks may be one in which we were suspended. */
const LONG_GAP_MS = 500;

/** How long after such a gap the SIGCONT that explains it may be handled. */
const SIGNAL_DELAY_MS = 300;

/** An agent's own time. It leaves out the time in which we, and so the agent, were suspended. */
export class Clock {
  private readonly controller = new AbortController();
  /** Aborts when the time is up. */
  readonly deadline = this.controller.signal;
  private workedMs = 0;
  private lastTick = 0;
  private gap = { endedAt: Number.NEGATIVE_INFINITY, workedMs: 0 };
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly limitMs: number) {}

  get seconds(): number {
    return this.workedMs / 1000;
  }

  start(): void {
    if (this.timer) return;
    this.lastTick = performance.now();
    this.timer = setInterval(() => this.tick(), TICK_MS);
    process.setMaxListeners(0).on('SIGCONT', this.discountGap);
  }

  stop(): void {
    this.advance();
    clearInterval(this.timer);
    this.timer = undefined;
    process.off('SIGCONT', this.discountGap);
  }

  private tick(): void {
    this.advance();
    const doubtfulMs = this.gapIsRecent() ? this.gap.workedMs : 0;
    if (this.workedMs - doubtfulMs >= this.limitMs) this.controller.abort();
  }

  private advance(): void {
    if (!this.timer) return;
    const now = performance.now();
    const workedMs = now - this.lastTick;
    if (workedMs > LONG_GAP_MS) this.gap = { endedAt: now, workedMs };
    this.workedMs += workedMs;
    this.lastTick = now;
  }

  private gapIsRecent(): boolean {
    return this.lastTick - this.gap.endedAt < SIGNAL_DELAY_MS;
  }

  /** SIGSTOP cannot be caught, so a suspension is known only by the SIGCONT that ends it. */
  private readonly discountGap = (): void => {
    this.advance();
    if (this.gapIsRecent()) this.workedMs -= this.gap.workedMs;
    this.gap.workedMs = 0;
  };
}
