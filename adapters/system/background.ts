import { PassThrough } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Excerpt } from '../text/excerpt.ts';
import type { Exit, Supervision } from './process.ts';

/** What `Background` needs a supervised command to be given. */
export type Control = Required<Pick<Supervision, 'input' | 'signal' | 'timeoutMs' | 'onOutput'>>;

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const KEPT_BYTES = 32 * 1024;
const POLL_MS = 20;

/** A supervised command that runs beside others until it is stopped. */
export class Background {
  private readonly input = new PassThrough();
  private readonly killer = new AbortController();
  private readonly excerpt = new Excerpt(KEPT_BYTES);
  private readonly ended: Promise<void>;
  private isRunning = true;

  /** `graceMs` is how long it may take to end by itself, once its input has closed. */
  constructor(
    run: (control: Control) => Promise<Exit>,
    private readonly graceMs = 0,
  ) {
    const onOutput = (chunk: Buffer): void => this.excerpt.add(chunk);
    const { input, killer } = this;
    this.ended = run({ input, onOutput, signal: killer.signal, timeoutMs: LONGEST_TIMER_MS })
      .catch((error: Error) => onOutput(Buffer.from(`${error.message}\n`)))
      .then(() => {
        this.isRunning = false;
      });
  }

  get output(): string {
    return this.excerpt.toString();
  }

  get hasEnded(): boolean {
    return !this.isRunning;
  }

  /** False if the command ends first, or `signal` does. */
  async waitUntil(isReady: () => boolean, signal: AbortSignal): Promise<boolean> {
    while (this.isRunning && !signal.aborted) {
      if (isReady()) return true;
      await sleep(POLL_MS);
    }
    return false;
  }

  async stop(): Promise<void> {
    this.input.end();
    await Promise.race([this.ended, sleep(this.graceMs, undefined, { ref: false })]);
    this.killer.abort();
    await this.ended;
  }
}
