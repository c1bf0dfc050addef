import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeFolder } from '../../adapters/folders.ts';
import type { Switchboard } from '../../adapters/queue.ts';
import { listFolder, readText, toJson, writeOnce } from '../../cache/files.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import { Build } from '../../pipeline/build.ts';
import { type Executor, LOCAL } from '../../pipeline/executor.ts';
import { rootOf } from '../../pipeline/outcome.ts';
import type { Context, Task } from '../../pipeline/rule.ts';
import { prove } from '../arm/arm.ts';
import { type Bench, openBench, sandboxOf } from '../bench/bench.ts';
import { type Cell, cellOf } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { claimForAgent, launch } from '../drive/launch.ts';
import { closeEntry, holding, NO_CHANGE, openEntry } from '../drive/record.ts';
import { recover } from '../drive/recover.ts';
import { install } from '../install/install.ts';
import { warm } from '../install/warm.ts';
import type { RunOptions } from '../run.ts';
import { judgePatch } from '../score/judge.ts';
import { snapshot } from '../snapshot.ts';
import { siteGates, siteNeeds } from '../testing/site.ts';
import { bugOfOrder, candidateOfOrder, type Order, type Work } from './order.ts';
import { sendFolder } from './parcel.ts';
import { SharedCache } from './shared-cache.ts';

const ROUND_MS = 1000;
const ALIVE_S = 5;

type Drive = Work & { rule: 'drive' };

/** Does what coordinators order. A drive's attempt stays in orders/ until its coordinator has stored it. */
export class Worker {
  private readonly driving = new Map<string, Promise<void>>();
  private readonly delivered = new Set<string>();
  private readonly failures = new Map<string, string>();

  constructor(
    private readonly bench: Bench,
    private readonly board: Switchboard,
    private readonly remote: RemoteCache,
    private readonly options: RunOptions,
  ) {}

  async serve(): Promise<void> {
    const beat = (): unknown =>
      [...this.driving.keys(), ...this.kept()].map((id) => this.board.mark(`alive:${id}`, ALIVE_S));
    const heart = setInterval(beat, ROUND_MS);
    while (!this.options.signal.aborted) {
      await this.board.serve(this.options.jobs, (id) => this.take(id));
      await this.deliverAll();
      await sleep(ROUND_MS);
    }
    await Promise.allSettled(this.driving.values());
    await this.deliverAll();
    clearInterval(heart);
  }

  private kept(): string[] {
    return listFolder(join(this.bench.artifacts, 'orders'));
  }

  private benchOf(id: string): Bench {
    return openBench(this.bench.root, { ...this.bench.options, store: join(this.bench.artifacts, 'orders', id) });
  }

  private async take(id: string): Promise<void> {
    const order = await this.remote.getJson<Order>(`order ${id}`);
    if (!order) {
      throw new Error('The shared cache has no such order. Use the same TURBO_API and TURBO_TEAM everywhere.');
    }
    this.say(`${order.work.rule} ${order.bug.name} (${id})`);
    if (order.work.rule !== 'drive') {
      return this.remote.putJson(`result ${id}`, { output: await this.test(order, order.work) });
    }

    // The queue only delivers. Whether a drive may start is decided by this claim, and by order.json.
    if (!(await this.board.markOnce(`claim:${id}`))) return;
    const drive = this.drive(id, order, order.work)
      .catch((error: Error) => void this.failures.set(id, error.message))
      .finally(() => this.driving.delete(id));
    this.driving.set(id, drive);
    await drive;
    await this.deliverAll();
  }

  private async test(order: Order, work: Exclude<Work, Drive>): Promise<unknown> {
    const bug = await bugOfOrder(this.remote, openBench(this.bench.root, this.bench.options), order);
    const make = this.maker(bug, order);
    const tasks = { ...siteNeeds(bug), ...siteGates(bug) };
    const site = {
      facts: order.facts,
      layer: await make(tasks.layer),
      worktree: await make(tasks.worktree),
      buildCache: await make(tasks.buildCache),
    };
    if (site.layer.key !== work.layer) {
      throw new Error("This worker's toolchain or platform differs from the coordinator's.");
    }
    const context = this.context();
    return work.rule === 'arm'
      ? prove(bug, site, context)
      : judgePatch({ bug, site, context }, work.proof, Buffer.from(work.patch, 'base64'));
  }

  private async drive(id: string, order: Order, work: Drive): Promise<void> {
    const bench = this.benchOf(id);
    if (!writeOnce(join(bench.artifacts, 'order.json'), toJson(order))) return;
    const cell = await this.cellOf(bench, order, work);
    const make = this.maker(cell.bug, order);
    const { isolation } = await sandboxOf(bench);
    if (isolation !== work.claim.isolation) {
      throw new Error(`the approval is for isolation ${work.claim.isolation}, and this worker has ${isolation}`);
    }
    const layers = [await make(install.baseline(cell.bug)), await make(warm.baseline(cell.bug))];
    const claim = await claimForAgent(cell, order.facts, {
      key: work.claim.key,
      waivers: work.claim.waivers,
      install: layers[0]?.key,
      order: id,
    });
    const brief = { prompt: work.prompt, tree: await make(snapshot(cell.bug)), layers, claim };
    const approved = { attempt: 1, cap: claim.caps.cost_usd, group: cell.candidate.key, conditions: {} };
    await holding(cell, () => launch(cell, brief, { ...this.context(), approved }));
  }

  private async cellOf(bench: Bench, order: Order, work: Drive): Promise<Cell> {
    return cellOf(
      await bugOfOrder(this.remote, bench, order),
      await candidateOfOrder(this.remote, bench, work),
      work.trial,
    );
  }

  private async deliverAll(): Promise<void> {
    for (const id of this.kept()) {
      if (this.driving.has(id)) continue;
      const delivery = this.deliver(id).catch((error: Error) =>
        this.say(`${id} is kept, and will be sent again: ${error.message}`),
      );
      this.driving.set(id, delivery);
      await delivery;
      this.driving.delete(id);
    }
  }

  /** Also for a drive that this worker died in, or could not start. */
  private async deliver(id: string): Promise<void> {
    const bench = this.benchOf(id);
    const text = readText(join(bench.artifacts, 'order.json'));
    if (!text || (await this.board.isMarked(`stored:${id}`))) return removeFolder(bench.artifacts);
    if (this.delivered.has(id)) return;
    const order = JSON.parse(text) as Order & { work: Drive };
    const cell = await this.cellOf(bench, order, order.work);
    await recover(cell);
    if (bench.ledger.entries(cell.name).length === 0) {
      const reason = `the worker could not start it: ${this.failures.get(id) ?? 'it was stopped'}`;
      closeEntry(
        openEntry(cell, order.work.claim),
        order.work.claim,
        { ended: 'pending', reason, seconds: null, usage: null },
        NO_CHANGE,
      );
    }
    await this.remote.putJson(`result ${id}`, {
      parts: await sendFolder(this.remote, join(bench.ledger.folder, cell.name, '1')),
    });
    this.delivered.add(id);
  }

  /** Builds through the graph, with the order in place of a repository. */
  private maker(bug: Bug, order: Order): <Passed>(task: Task<unknown, Passed>) => Promise<Passed> {
    const shared = new SharedCache(this.remote, LOCAL, (text) => this.say(text));
    const given: Record<string, unknown> = { clone: { missing: {} }, inspect: order.facts };
    const executor: Executor = {
      run: (job, context) => shared.run(job, context),
      restore: async (job) => given[job.task.rule.name] ?? shared.restore(job),
    };
    const build = new Build({ ...this.options, records: bug.project.bench.records, executor });
    return async <Passed>(task: Task<unknown, Passed>) => {
      const outcome = await build.resolve(task);
      if (outcome.status === 'done' && outcome.passed) return outcome.output as Passed;
      const root = rootOf(outcome);
      throw root?.status === 'failed' ? root.error : new Error(`${task.name} failed on the worker.`);
    };
  }

  private context(): Context {
    const key = { rule: 'order', version: 1, inputs: {} };
    return { key, signal: this.options.signal, progress() {}, notice: (text) => this.say(text) };
  }

  private say(text: string): void {
    this.options.listener({ type: 'notice', text });
  }
}
