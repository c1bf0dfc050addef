const TICK_MS = 100;

/** A longer time between two ticks may be one in which we were suspended. */
const LONG_GAP_MS = 500;

/** How long after such a gap the SIGCONT that explains it may be handled. */
const SIGNAL_DELAY_MS = 300;

type Activity = 'working' | 'waiting';

/**
 * An agent's own time. It leaves out the time in which the agent waited on its provider, and that
 * in which we, and so the agent, were suspended.
 */
export class Clock {
  private readonly controller = new AbortController();
  /** Aborts when the time is up. */
  readonly deadline = this.controller.signal;
  private readonly spentMs: Record<Activity, number> = { working: 0, waiting: 0 };
  private activity: Activity = 'working';
  private lastTick = 0;
  private gap: { endedAt: number; activity: Activity; lengthMs: number } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly limitMs: number) {}

  get seconds(): number {
    return this.spentMs.working / 1000;
  }

  get waitedMs(): number {
    return this.certainMs('waiting');
  }

  start(): void {
    if (this.timer) return;
    this.lastTick = performance.now();
    this.timer = setInterval(() => this.tick(), TICK_MS);
    process.setMaxListeners(0).on('SIGCONT', this.discountGap);
  }

  setWaiting(isWaiting: boolean): void {
    this.advance();
    this.activity = isWaiting ? 'waiting' : 'working';
  }

  stop(): void {
    this.advance();
    clearInterval(this.timer);
    this.timer = undefined;
    process.off('SIGCONT', this.discountGap);
  }

  private tick(): void {
    this.advance();
    if (this.certainMs('working') >= this.limitMs) this.controller.abort();
  }

  private advance(): void {
    if (!this.timer) return;
    const now = performance.now();
    const lengthMs = now - this.lastTick;
    if (lengthMs > LONG_GAP_MS) this.gap = { endedAt: now, activity: this.activity, lengthMs };
    else if (this.gap && now - this.gap.endedAt > SIGNAL_DELAY_MS) this.gap = undefined;
    this.spentMs[this.activity] += lengthMs;
    this.lastTick = now;
  }

  /** Leaves out a gap that may yet prove to have been a suspension. */
  private certainMs(activity: Activity): number {
    return this.spentMs[activity] - (this.gap?.activity === activity ? this.gap.lengthMs : 0);
  }

  /** SIGSTOP cannot be caught, so a suspension is known only by the SIGCONT that ends it. */
  private readonly discountGap = (): void => {
    this.advance();
    if (this.gap) this.spentMs[this.gap.activity] -= this.gap.lengthMs;
    this.gap = undefined;
  };
}
