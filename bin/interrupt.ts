import { setMaxListeners } from 'node:events';

/** The two ways to stop a run. */
export class Interrupt {
  private readonly graceful = new AbortController();
  private readonly immediate = new AbortController();
  /** Start no more drives, and let the running ones finish. */
  readonly stopStarting = this.graceful.signal;
  /** End everything now, keeping what the drives have done. */
  readonly now = this.immediate.signal;

  constructor() {
    setMaxListeners(0, this.now);
  }

  /**
   * The first request lets running drives finish, since they are being paid for. The second ends
   * them.
   */
  request(drivesAreRunning: boolean): void {
    if (!drivesAreRunning || this.stopStarting.aborted) this.immediate.abort();
    this.graceful.abort();
  }

  /**
   * Takes over the signals until the returned function is called. Only a person at a terminal is
   * asked twice.
   */
  listen(drivesAreRunning: () => boolean): () => void {
    const onInterrupt = (): void =>
      this.request(process.stdin.isTTY === true && drivesAreRunning());
    const onTerminate = (): void => this.request(false);
    process.on('SIGINT', onInterrupt).on('SIGTERM', onTerminate).on('SIGHUP', onTerminate);
    return () =>
      void process
        .off('SIGINT', onInterrupt)
        .off('SIGTERM', onTerminate)
        .off('SIGHUP', onTerminate);
  }
}
