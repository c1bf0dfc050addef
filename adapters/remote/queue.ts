import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';

const PREFIX = 'bakeoff';
const QUEUE_NAMES = `${PREFIX}:queueNames`;
const REPLY_TIMEOUT_MS = 3000;
const FREE_TRIES = 3;
const WEEK_S = 7 * 86_400;

/** The queue of free work. Each provider's drives have a queue of their own. */
export const FREE_QUEUE = 'free';

/**
 * Redis and BullMQ. They carry only the ids of orders, and are trusted with nothing but delivery.
 */
export class JobQueue {
  private readonly queues = new Map<string, Queue>();
  private readonly workers = new Map<string, Worker>();

  private constructor(private readonly connection: Redis) {}

  static async connect(url: string): Promise<JobQueue> {
    const connection = new Redis(url, {
      maxRetriesPerRequest: null,
      lazyConnect: true,
      retryStrategy: () => 500,
    });
    connection.on('error', () => {});
    if (await withTimeout(connection.connect().then(() => true))) return new JobQueue(connection);
    connection.disconnect();
    throw new Error(`Redis does not answer at ${new URL(url).host}. Start it, or correct --queue.`);
  }

  /**
   * With `limit`, the queue's orders are tried once, and that many run at a time across all
   * workers.
   */
  async send(queueName: string, id: string, limit?: number): Promise<void> {
    await this.connection.sadd(QUEUE_NAMES, queueName);
    if (limit) await this.queueOf(queueName).setGlobalConcurrency(limit);
    const kept = { age: 86_400 };
    await this.queueOf(queueName).add(
      id,
      {},
      { jobId: id, attempts: limit ? 1 : FREE_TRIES, removeOnComplete: kept, removeOnFail: kept },
    );
  }

  /** Undefined while Redis cannot be asked. */
  stateOf(queueName: string, id: string): Promise<string | undefined> {
    return withTimeout(this.queueOf(queueName).getJobState(id));
  }

  async failureOf(queueName: string, id: string): Promise<string | undefined> {
    return (await withTimeout(this.queueOf(queueName).getJob(id)))?.failedReason;
  }

  /** True if this call set the mark, and it was not there before. */
  async markOnce(name: string): Promise<boolean> {
    return (await this.connection.set(`${PREFIX}:${name}`, '1', 'EX', WEEK_S, 'NX')) === 'OK';
  }

  async mark(name: string, seconds = WEEK_S): Promise<void> {
    await withTimeout(this.connection.set(`${PREFIX}:${name}`, '1', 'EX', seconds));
  }

  /** Undefined while Redis cannot be asked. */
  isMarked(name: string): Promise<boolean | undefined> {
    return withTimeout(this.connection.exists(`${PREFIX}:${name}`).then(Boolean));
  }

  /** Starts taking orders from each queue that is new since the last call. */
  async serve(concurrency: number, handle: (id: string) => Promise<void>): Promise<void> {
    const queueNames = (await withTimeout(this.connection.smembers(QUEUE_NAMES))) ?? [];
    for (const queueName of queueNames.filter((name) => !this.workers.has(name))) {
      // By default BullMQ runs a dead worker's job again, whatever `attempts` says.
      const maxStalledCount = queueName === FREE_QUEUE ? FREE_TRIES : 0;
      const options = { connection: this.connection, prefix: PREFIX, concurrency, maxStalledCount };
      this.workers.set(
        queueName,
        new Worker(queueName, (job) => handle(job.name), options).on('error', () => {}),
      );
    }
  }

  async close(): Promise<void> {
    await withTimeout(Promise.all([...this.workers.values()].map((worker) => worker.close(true))));
    this.connection.disconnect();
  }

  private queueOf(queueName: string): Queue {
    const queue =
      this.queues.get(queueName) ??
      new Queue(queueName, { connection: this.connection, prefix: PREFIX }).on('error', () => {});
    this.queues.set(queueName, queue);
    return queue;
  }
}

function withTimeout<Value>(asking: Promise<Value>): Promise<Value | undefined> {
  const silence = new Promise<undefined>((resolve) =>
    setTimeout(() => resolve(undefined), REPLY_TIMEOUT_MS).unref(),
  );
  return Promise.race([asking.catch(() => undefined), silence]);
}
