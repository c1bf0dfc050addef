import { setImmediate } from 'node:timers/promises';
import pLimit, { type LimitFunction } from 'p-limit';
import { addressOf, type Key } from '../cache/key.ts';
import { withLock } from '../cache/lock.ts';
import type { Records } from '../cache/records.ts';
import type { Listener } from './events.ts';
import { type Executor, type Job, LOCAL } from './executor.ts';
import type { Outcome } from './outcome.ts';
import { type Offer, type Plan, planOf } from './plan.ts';
import { ResultStore } from './result-store.ts';
import type { RunContext, Task, TaskOn, Terms } from './rule.ts';
import { type Spending, spendOn } from './spend.ts';

export interface BuildOptions {
  records: Records;
  /** Only find out how things stand: run nothing and write nothing. */
  readOnly?: boolean;
  jobs: number;
  signal: AbortSignal;
  listener: Listener;
  executor?: Executor;
  /** True for a free task that must run even if its result is current. */
  mustRun?(task: Task): boolean;
}

type Gathered = { outputs: object } | { unmet: Outcome<never> };

/**
 * One pass over the graph. Free tasks run as they are asked for; paid ones run only through
 * `spend`.
 */
export class Build {
  private readonly results: ResultStore;
  private readonly pool: LimitFunction;
  private readonly resolving = new Map<string, Promise<Outcome>>();
  private readonly outcomes = new Map<string, Outcome>();
  /** Tasks with the same key share one run. */
  private readonly runs = new Map<string, Promise<Outcome>>();
  private readonly awaitingApproval = new Map<string, { job: Job; terms: Terms }>();
  /** Offers that were made before their gates had passed. */
  private readonly earlyOffers = new Map<string, Pick<Offer<unknown>, 'key' | 'terms'>>();
  private readonly keys = new Map<string, Key>();
  private readonly noticed = new Set<string>();

  constructor(private readonly options: BuildOptions) {
    this.results = new ResultStore(options.records);
    this.pool = pLimit(options.jobs);
  }

  /**
   * Brings a task up to date, with all that it needs. It never rejects: a failure is an outcome.
   */
  resolve<Output>(task: Task<Output>): Promise<Outcome<Output>> {
    const known = this.outcomes.get(task.name);
    if (known && !awaitsApproval(known)) return Promise.resolve(known as Outcome<Output>);
    let pending = this.resolving.get(task.name);
    if (!pending) {
      pending = this.evaluate(task)
        .catch((error: unknown) => this.failure(error))
        .then((outcome) => this.conclude(task, outcome));
      this.resolving.set(task.name, pending);
    }
    return pending as Promise<Outcome<Output>>;
  }

  /** Takes a task as done, with an output that was made elsewhere. */
  provide<Output>(task: Task<Output>, output: Output): void {
    this.conclude(task, done(task, output));
  }

  /** What is known of a task so far. */
  peek<Output>(task: Task<Output>): Outcome<Output> | undefined {
    return this.outcomes.get(task.name) as Outcome<Output> | undefined;
  }

  /**
   * Puts a paid task in the plan without waiting for its gates, which are no part of its key or its
   * terms. It still cannot start until they have passed.
   */
  async offerEarly(task: Task): Promise<void> {
    const needs = await this.gather(task.rule.needs?.(task.subject));
    if ('unmet' in needs) return;
    const key = await keyOf(task, needs.outputs);
    const lookup = this.results.find(task, key);
    if (lookup.found && this.isCurrent(task, lookup)) return;
    const terms = await task.rule.paid?.terms(task.subject);
    if (terms) this.earlyOffers.set(task.name, { key, terms });
  }

  /** Those of `tasks` that wait for approval. */
  plan<Subject>(tasks: TaskOn<Subject>[]): Plan<Subject> {
    const offers = tasks.flatMap((task) => {
      const held = this.awaitingApproval.get(task.name);
      const offer = held
        ? { key: held.job.key, terms: held.terms }
        : this.earlyOffers.get(task.name);
      return offer ? { task, ...offer } : [];
    });
    return planOf(offers);
  }

  /**
   * The approval gate, and the only way to start a paid task. It runs `tasks` if `digest` is that
   * of their plan, and returns the offers that did not start. Otherwise it runs nothing. An early
   * offer is dropped if its gates fail, or if its key or terms are no longer those approved.
   */
  async spend<Subject>(
    tasks: TaskOn<Subject>[],
    digest: string,
    spending: Spending<Subject>,
  ): Promise<Offer<Subject>[] | 'void'> {
    const plan = this.plan(tasks);
    if (plan.digest !== digest) return 'void';
    for (const { name } of tasks) this.earlyOffers.delete(name);
    const stillStands = (offer: Offer<Subject>): boolean =>
      this.plan([offer.task]).digest === planOf([offer]).digest;
    return spendOn(plan.offers, { ...spending, stillStands }, async (offer, stopReason) => {
      const job = this.awaitingApproval.get(offer.task.name)?.job;
      this.awaitingApproval.delete(offer.task.name);
      if (!job) return { status: 'cancelled' };
      return this.conclude(
        job.task,
        await this.execute(job, { approved: offer.terms, stopReason }),
      );
    });
  }

  private async evaluate<Output>(task: Task<Output>): Promise<Outcome<Output>> {
    const { rule, subject } = task;
    const gating = this.gather(this.options.readOnly ? undefined : rule.gates?.(subject));
    const needs = await this.gather(rule.needs?.(subject));
    const gates = await gating;
    if ('unmet' in needs) return needs.unmet;
    for (const other of rule.optionalNeeds?.(subject) ?? []) await this.resolve(other);

    const key = await keyOf(task, needs.outputs);
    if (!rule.stored) this.keys.set(task.name, key);
    const lookup = this.results.find(task, key);
    if (lookup.found && (this.options.readOnly || this.isCurrent(task, lookup))) {
      return done(task, lookup.output);
    }
    const changed = lookup.found ? [] : lookup.changed;
    if (this.options.readOnly) return { status: 'missing', changed };
    if ('unmet' in gates) return gates.unmet;

    const job = { task, key, changed, given: { ...needs.outputs, ...gates.outputs } };
    const terms = await rule.paid?.terms(subject);
    if (!terms) return this.schedule(job);
    this.awaitingApproval.set(task.name, { job, terms });
    return { status: 'held' };
  }

  private async gather(tasks: unknown): Promise<Gathered> {
    const named = Object.entries((tasks ?? {}) as Record<string, Task>);
    const started = named.map(([name, task]) => ({ name, task, pending: this.resolve(task) }));
    const outputs: Record<string, unknown> = {};
    let unmet: Outcome<never> | undefined;
    for (const { name, task, pending } of started) {
      const outcome = await pending;
      if (outcome.status === 'done' && outcome.passed) outputs[name] = outcome.output;
      else
        unmet ??= outcome.status === 'unmet' ? outcome : { status: 'unmet', cause: task, outcome };
    }
    return unmet ? { unmet } : { outputs };
  }

  private schedule<Output>(job: Job<Output>): Promise<Outcome<Output>> {
    const address = job.task.rule.stored ? job.task.name : addressOf(job.key);
    const lock = this.options.records.lockPath(address);
    const exclusively = (): Promise<Outcome> =>
      withLock(lock, () => this.runOnce(job), this.options.signal);
    const run = this.runs.get(address) ?? this.pool(exclusively);
    this.runs.set(address, run);
    return run as Promise<Outcome<Output>>;
  }

  /** Another process may have done the job while this one waited for its turn. */
  private async runOnce<Output>(job: Job<Output>): Promise<Outcome<Output>> {
    const lookup = this.results.find(job.task, job.key, true);
    if (lookup.found && this.isCurrent(job.task, lookup)) return done(job.task, lookup.output);
    // The shared cache may hold the very result that is in doubt.
    const isInDoubt = lookup.found || this.options.mustRun?.(job.task);
    const restored = (isInDoubt ? undefined : await this.options.executor?.restore?.(job)) as
      | Output
      | undefined;
    if (restored === undefined) return this.execute(job, {});
    this.results.save(job.task, job.key, restored);
    return done(job.task, restored);
  }

  private async execute<Output>(
    job: Job<Output>,
    grant: Partial<RunContext>,
  ): Promise<Outcome<Output>> {
    const { task, key, changed } = job;
    const { listener, signal } = this.options;
    // A long run of rules that never wait must still let keys and signals in.
    await setImmediate();
    if (signal.aborted) return { status: 'cancelled' };
    const began = performance.now();
    listener({ type: 'started', task, changed });
    const progress = (text: string): void => listener({ type: 'progress', task, text });
    const context = {
      ...grant,
      key,
      signal,
      progress,
      notice: (text: string) => this.notice(text),
    };
    let outcome: Outcome<Output>;
    try {
      const output = (await (this.options.executor ?? LOCAL).run(job, context)) as Output;
      this.results.save(task, key, output);
      this.expire(task.rule.expires?.(task.subject, output) ?? []);
      outcome = done(task, output);
    } catch (error) {
      outcome = this.failure(error);
    }
    listener({
      type: 'finished',
      task,
      outcome,
      changed,
      seconds: (performance.now() - began) / 1000,
    });
    return outcome;
  }

  private isCurrent<Output>(
    task: Task<Output>,
    found: { output: Output; isExpired?: boolean },
  ): boolean {
    if (found.isExpired || this.options.mustRun?.(task)) return false;
    return task.rule.isFinal?.(found.output) ?? true;
  }

  private expire(tasks: Task[]): void {
    for (const key of tasks.flatMap(({ name }) => this.keys.get(name) ?? []))
      this.results.expire(key);
  }

  private conclude<Output>(task: Task<Output>, outcome: Outcome<Output>): Outcome<Output> {
    this.resolving.delete(task.name);
    this.outcomes.set(task.name, outcome);
    this.options.listener({ type: 'resolved', task, outcome });
    return outcome;
  }

  private failure(error: unknown): Outcome<never> {
    if (this.options.signal.aborted) return { status: 'cancelled' };
    return { status: 'failed', error: error instanceof Error ? error : new Error(String(error)) };
  }

  private notice(text: string): void {
    if (!this.noticed.has(text)) this.options.listener({ type: 'notice', text });
    this.noticed.add(text);
  }
}

async function keyOf({ rule, subject }: Task, needs: object): Promise<Key> {
  return { rule: rule.name, version: rule.version, inputs: await rule.inputs(subject, needs) };
}

function done<Output>(task: Task<Output>, output: Output): Outcome<Output> {
  return { status: 'done', output, passed: task.rule.passes?.(output) ?? true };
}

/** Such a task is looked at again when next asked for, since the approval may have come. */
function awaitsApproval(outcome: Outcome): boolean {
  return outcome.status === 'unmet' && outcome.outcome.status === 'held';
}
