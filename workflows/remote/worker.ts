import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JobQueue } from '../../adapters/remote/queue.ts';
import { removeFolder } from '../../adapters/system/folders.ts';
import { listFolder, readText, toJson, writeOnce } from '../../cache/files.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import { NO_CHANGE, recordWithoutLaunch } from '../../domain/attempt/record.ts';
import { recover } from '../../domain/attempt/recover.ts';
import { type Bench, openBench, writeIgnoreRules } from '../../domain/bench/bench.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import { isUnfinished } from '../../domain/evidence/attempts.ts';
import { readNote } from '../../domain/evidence/kept-work.ts';
import type { RunOptions } from '../run/run.ts';
import {
  cellOfOrder,
  executeDriveOrder,
  executeTestOrder,
  type WorkerContext,
} from './execute-order.ts';
import type { DriveWork, Order } from './order.ts';
import { sendFolder } from './transfer.ts';

const POLL_MS = 1000;
/** How long a delivery that failed waits for its next try. */
const RETRY_MS = 5000;
const ALIVE_S = 5;
const ORDER_FILE = 'order.json';

/**
 * Does what coordinators order. A drive's attempt stays in orders/ until its coordinator has stored
 * it.
 */
export class Worker {
  /** The drives that are running or being delivered, by the id of their order. */
  private readonly busy = new Map<string, Promise<void>>();
  private readonly delivered = new Set<string>();
  private readonly failures = new Map<string, string>();
  private readonly nextTries = new Map<string, number>();
  private readonly ordersFolder: string;

  constructor(
    private readonly bench: Bench,
    private readonly queue: JobQueue,
    private readonly remote: RemoteCache,
    private readonly options: RunOptions,
  ) {
    this.ordersFolder = join(bench.artifacts, 'orders');
  }

  async serve(): Promise<void> {
    writeIgnoreRules(this.bench);
    const heartbeat = setInterval(() => this.sendHeartbeat(), POLL_MS);
    while (!this.options.signal.aborted) {
      await this.queue.serve(this.options.jobs, (id) => this.take(id));
      await this.deliverAll();
      await sleep(POLL_MS);
    }
    await Promise.allSettled(this.busy.values());
    await this.deliverAll();
    clearInterval(heartbeat);
  }

  /** Tells coordinators that the drives of this worker are not lost. */
  private sendHeartbeat(): void {
    for (const id of [...this.busy.keys(), ...listFolder(this.ordersFolder)]) {
      void this.queue.mark(`alive:${id}`, ALIVE_S);
    }
  }

  private async take(id: string): Promise<void> {
    const order = await this.remote.getJson<Order>(`order ${id}`);
    if (!order) {
      throw new Error(
        'The shared cache has no such order. Use the same TURBO_API and TURBO_TEAM everywhere.',
      );
    }
    const { work } = order;
    this.say(`${work.rule} ${order.bug.name} (${id})`);
    if (work.rule === 'drive') return this.drive(id, { ...order, work });
    await this.remote.putJson(`result ${id}`, {
      output: await executeTestOrder(this.contextFor(), { ...order, work }),
    });
  }

  /**
   * The queue only delivers. Whether a drive may start is decided by its claim, and by its order's
   * file.
   */
  private async drive(id: string, order: Order<DriveWork>): Promise<void> {
    if (!(await this.queue.markOnce(`claim:${id}`))) return;
    await this.whileBusy(id, async () => {
      const worker = this.contextFor(id);
      if (writeOnce(join(worker.bench.artifacts, ORDER_FILE), toJson(order)))
        await executeDriveOrder(worker, order);
    });
    await this.deliverAll();
  }

  private async deliverAll(): Promise<void> {
    for (const id of listFolder(this.ordersFolder)) {
      const isDue = Date.now() >= (this.nextTries.get(id) ?? 0);
      if (isDue && !this.busy.has(id)) await this.whileBusy(id, () => this.deliver(id));
    }
  }

  /** Also for a drive that this worker died in, or could not start. */
  private async deliver(id: string): Promise<void> {
    const worker = this.contextFor(id);
    const { artifacts } = worker.bench;
    const text = readText(join(artifacts, ORDER_FILE));
    if (!text || (await this.queue.isMarked(`stored:${id}`))) return removeFolder(artifacts);
    if (this.delivered.has(id)) return;

    const order = JSON.parse(text) as Order<DriveWork>;
    const cell = await cellOfOrder(worker, order);
    await this.recover(id, cell);
    if (cell.slot.entries.some(isUnfinished)) return;
    if (cell.slot.entries.length === 0) {
      const reason = `the worker could not start it: ${this.failures.get(id) ?? 'it was stopped'}`;
      recordWithoutLaunch(cell, order.work.claim, { ended: 'pending', reason }, NO_CHANGE);
    }
    const parts = await sendFolder(this.remote, cell.slot.entries[0]?.folder ?? '');
    await this.remote.putJson(`result ${id}`, { parts });
    this.delivered.add(id);
  }

  /** The coordinator is told of a fault, so that it neither waits for ever nor takes us for lost. */
  private async recover(id: string, cell: Cell): Promise<void> {
    try {
      await recover(cell);
    } catch (error) {
      this.nextTries.set(id, Date.now() + RETRY_MS);
      const fault = readNote(cell.slot).fault ?? (error as Error).message;
      await this.remote.putJson(`fault ${id}`, { fault });
      throw error;
    }
  }

  /**
   * A failure is said and kept. The order stays on disk, so the next poll delivers what there is
   * of it.
   */
  private whileBusy(id: string, work: () => Promise<void>): Promise<void> {
    const done = work()
      .catch(({ message }: Error) => {
        if (!this.failures.has(id)) this.failures.set(id, message);
        this.say(`${id} failed, and is kept: ${message}`);
      })
      .finally(() => this.busy.delete(id));
    this.busy.set(id, done);
    return done;
  }

  /** Each drive has a store of its own. All share the worker's cache. */
  private contextFor(id?: string): WorkerContext {
    const store = id && join(this.ordersFolder, id);
    const bench = openBench(this.bench.root, { ...this.bench.options, store });
    return { bench, remote: this.remote, options: this.options };
  }

  private say(text: string): void {
    this.options.listener({ type: 'notice', text });
  }
}
