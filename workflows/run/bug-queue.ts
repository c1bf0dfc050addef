import type { Bug } from '../../domain/bench/project.ts';

/**
 * Does each bug's free work, a few bugs at a time. So the first bugs are ready to be driven long
 * before the last suite has run.
 */
export class BugQueue {
  private waiting: Bug[];
  private readonly started = new Map<Bug, Promise<void>>();
  private readonly lanes: Promise<void>[];

  constructor(
    bugs: Bug[],
    private readonly work: (bug: Bug) => Promise<void>,
    private readonly limits: { jobs: number; stopStarting: AbortSignal },
  ) {
    this.waiting = [...bugs];
    this.lanes = Array.from({ length: limits.jobs }, () => this.takeInTurn());
  }

  putFirst(bugs: Bug[]): void {
    this.waiting = [...new Set([...bugs, ...this.waiting])];
  }

  /** Starts a bug's work if it has not started, and resolves once that has ended. */
  async finish(bug: Bug): Promise<void> {
    if (!this.started.has(bug) && !this.limits.stopStarting.aborted)
      this.started.set(bug, this.work(bug));
    await this.started.get(bug);
  }

  async finishAll(): Promise<void> {
    await Promise.all(this.lanes);
    await Promise.all(this.started.values());
  }

  /** Starts no other bug, and resolves once those under way have ended. */
  stop(): Promise<void> {
    this.waiting = [];
    return this.finishAll();
  }

  private async takeInTurn(): Promise<void> {
    for (let bug = this.waiting.shift(); bug; bug = this.waiting.shift()) {
      if (!this.started.has(bug)) await this.finish(bug);
    }
  }
}
