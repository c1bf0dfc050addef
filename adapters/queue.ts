import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';

const PREFIX = 'bakeoff';
const LANES = `${PREFIX}:lanes`;
const PATIENCE_MS = 3000;
const FREE_TRIES = 3;
const WEEK_S = 7 * 86_400;

/** The lane of free work. Each provider's drives have a lane of their own. */
export const FREE_LANE = 'free';

/** Redis and BullMQ. They carry only the ids of orders, and are trusted with nothing but delivery. */
export class Switchboard {
  private readonly queues = new Map<string, Queue>();
  private readonly workers = new Map<string, Worker>();

  private constructor(private readonly connection: Redis) {}

  static async connect(url: string): Promise<Switchboard> {
    const connection = new Redis(url, {
      maxRetriesPerRequest: null,
      lazyConnect: true,
      retryStrategy: () => 500,
    });
    connection.on('error', () => {});
    if (await inTime(connection.connect().then(() => true))) return new Switchboard(connection);
    connection.disconnect();
    throw new Error(`Redis does not answer at ${new URL(url).host}. Start it, or correct --queue.`);
  }

  /** With `limit`, the lane's orders are tried once, and that many run at a time across all workers. */
  async send(lane: string, id: string, limit?: number): Promise<void> {
    await this.connection.sadd(LANES, lane);
    if (limit) await this.queueOf(lane).setGlobalConcurrency(limit);
    const kept = { age: 86_400 };
    await this.queueOf(lane).add(
      id,
      {},
      { jobId: id, attempts: limit ? 1 : FREE_TRIES, removeOnComplete: kept, removeOnFail: kept },
    );
  }

  /** Undefined while Redis cannot be asked. */
  stateOf(lane: string, id: string): Promise<string | undefined> {
    return inTime(this.queueOf(lane).getJobState(id));
  }

  async failureOf(lane: string, id: string): Promise<string | undefined> {
    return (await inTime(this.queueOf(lane).getJob(id)))?.failedReason;
  }

  /** True if this call set the mark, and it was not there before. */
  async markOnce(name: string): Promise<boolean> {
    return (await this.connection.set(`${PREFIX}:${name}`, '1', 'EX', WEEK_S, 'NX')) === 'OK';
  }

  async mark(name: string, seconds = WEEK_S): Promise<void> {
    await inTime(this.connection.set(`${PREFIX}:${name}`, '1', 'EX', seconds));
  }

  /** Undefined while Redis cannot be asked. */
  isMarked(name: string): Promise<boolean | undefined> {
    return inTime(this.connection.exists(`${PREFIX}:${name}`).then(Boolean));
  }

  /** Starts taking orders from each lane that is new since the last call. */
  async serve(concurrency: number, handle: (id: string) => Promise<void>): Promise<void> {
    const lanes = (await inTime(this.connection.smembers(LANES))) ?? [];
    for (const lane of lanes.filter((name) => !this.workers.has(name))) {
      // By default BullMQ runs a dead worker's job again, whatever `attempts` says.
      const maxStalledCount = lane === FREE_LANE ? FREE_TRIES : 0;
      const options = { connection: this.connection, prefix: PREFIX, concurrency, maxStalledCount };
      this.workers.set(
        lane,
        new Worker(lane, (job) => handle(job.name), options).on('error', () => {}),
      );
    }
  }

  async close(): Promise<void> {
    await inTime(Promise.all([...this.workers.values()].map((worker) => worker.close(true))));
    this.connection.disconnect();
  }

  private queueOf(lane: string): Queue {
    const queue =
      this.queues.get(lane) ??
      new Queue(lane, { connection: this.connection, prefix: PREFIX }).on('error', () => {});
    this.queues.set(lane, queue);
    return queue;
  }
}

function inTime<Value>(asking: Promise<Value>): Promise<Value | undefined> {
  const silence = new Promise<undefined>((resolve) =>
    setTimeout(() => resolve(undefined), PATIENCE_MS).unref(),
  );
  return Promise.race([asking.catch(() => undefined), silence]);
}
