import type { RemoteCache } from '../../cache/remote.ts';
import { Build } from '../../pipeline/build.ts';
import { type Executor, LOCAL } from '../../pipeline/executor.ts';
import { rootOf } from '../../pipeline/outcome.ts';
import type { Context, Task } from '../../pipeline/rule.ts';
import { type Arming, prove } from '../arm/arm.ts';
import { type Bench, sandboxOf } from '../bench/bench.ts';
import { type Cell, cellOf } from '../bench/cell.ts';
import { claimForAgent, launch } from '../drive/launch.ts';
import { holding } from '../drive/record.ts';
import type { Judgement } from '../evidence/documents.ts';
import { install } from '../install/install.ts';
import { warm } from '../install/warm.ts';
import type { RunOptions } from '../run.ts';
import { judgePatch } from '../score/judge.ts';
import { snapshot } from '../snapshot.ts';
import { siteGates, siteNeeds } from '../testing/site.ts';
import {
  bugOfOrder,
  candidateOfOrder,
  type DriveWork,
  type Order,
  type TestWork,
} from './order.ts';
import { SharedCache } from './shared-cache.ts';

/** Where a worker carries out one order. */
export interface Workshop {
  bench: Bench;
  remote: RemoteCache;
  options: RunOptions;
}

/** Arms a bug or judges a patch, by the same code as the coordinator would. */
export async function carryOutTest(
  shop: Workshop,
  order: Order<TestWork>,
): Promise<Arming | Judgement> {
  const { facts, work } = order;
  const bug = await bugOfOrder(shop.remote, shop.bench, order);
  const build = buildFor(shop, order);
  const tasks = { ...siteNeeds(bug), ...siteGates(bug) };
  const layer = await make(build, tasks.layer);
  if (layer.key !== work.layer)
    throw new Error("This worker's toolchain or platform differs from the coordinator's.");

  const worktree = await make(build, tasks.worktree);
  const site = { facts, layer, worktree, buildCache: await make(build, tasks.buildCache) };
  const context = contextOf(shop);
  if (work.rule === 'arm') return prove(bug, site, context);
  return judgePatch({ bug, site, context }, work.proof, Buffer.from(work.patch, 'base64'));
}

/** Leaves the attempt in the workshop's ledger, as its first. The coordinator's order stands for its approval. */
export async function carryOutDrive(shop: Workshop, order: Order<DriveWork>): Promise<void> {
  const { key, waivers, isolation: approvedIsolation, order: id } = order.work.claim;
  const { isolation } = await sandboxOf(shop.bench);
  if (isolation !== approvedIsolation) {
    throw new Error(
      `the approval is for isolation ${approvedIsolation}, and this worker has ${isolation}`,
    );
  }
  const cell = await cellOfOrder(shop, order);
  const build = buildFor(shop, order);
  const layer = await make(build, install.baseline(cell.bug));
  const layers = [layer, await make(build, warm.baseline(cell.bug))];
  const claim = await claimForAgent(cell, order.facts, {
    key,
    waivers,
    install: layer.key,
    order: id,
  });
  const brief = {
    prompt: order.work.prompt,
    tree: await make(build, snapshot(cell.bug)),
    layers,
    claim,
  };
  const approved = {
    attempt: 1,
    cap: claim.caps.cost_usd,
    group: cell.candidate.key,
    conditions: {},
  };
  await holding(cell, () => launch(cell, brief, { ...contextOf(shop), approved }));
}

export async function cellOfOrder(
  { remote, bench }: Workshop,
  order: Order<DriveWork>,
): Promise<Cell> {
  const bug = await bugOfOrder(remote, bench, order);
  return cellOf(bug, await candidateOfOrder(remote, bench, order.work), order.work.trial);
}

/** The usual graph, with the order in place of a repository. */
function buildFor(shop: Workshop, order: Order): Build {
  const shared = new SharedCache(shop.remote, LOCAL, contextOf(shop).notice);
  const given: Record<string, unknown> = { clone: { missing: {} }, inspect: order.facts };
  const executor: Executor = {
    run: (job, context) => shared.run(job, context),
    restore: async (job) => given[job.task.rule.name] ?? shared.restore(job),
  };
  return new Build({ ...shop.options, records: shop.bench.records, executor });
}

async function make<Passed>(build: Build, task: Task<unknown, Passed>): Promise<Passed> {
  const outcome = await build.resolve(task);
  if (outcome.status === 'done' && outcome.passed) return outcome.output as Passed;
  const root = rootOf(outcome);
  throw root?.status === 'failed' ? root.error : new Error(`${task.name} failed on the worker.`);
}

function contextOf({ options }: Workshop): Context {
  return {
    key: { rule: 'order', version: 1, inputs: {} },
    signal: options.signal,
    progress() {},
    notice: (text) => options.listener({ type: 'notice', text }),
  };
}
