import type { RemoteCache } from '../../cache/remote.ts';
import { type Bench, findSandbox } from '../../domain/bench/bench.ts';
import { type Cell, cellOf } from '../../domain/bench/cell.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { Judgement } from '../../domain/evidence/documents.ts';
import { addSuite } from '../../domain/judge/add-suite.ts';
import type { Arming } from '../../domain/judge/arming.ts';
import { proveOracle } from '../../domain/judge/prove-oracle.ts';
import { judgePatch } from '../../domain/judge/verdict.ts';
import { Build } from '../../pipeline/build.ts';
import { LOCAL } from '../../pipeline/executor.ts';
import { inspect } from '../../rules/inspect.ts';
import { orderedDrive } from '../../rules/ordered-drive.ts';
import { newLimits } from '../run/approval.ts';
import { contextOf, failureOf, makeTestInputs } from '../run/outside-rule.ts';
import type { RunOptions } from '../run/run.ts';
import {
  bugOfOrder,
  candidateOfOrder,
  type DriveWork,
  type Order,
  type TestWork,
} from './order.ts';
import { SharedCache } from './shared-cache.ts';

/** Where a worker executes one order. */
export interface WorkerContext {
  bench: Bench;
  remote: RemoteCache;
  options: RunOptions;
}

/** Arms a bug or judges a patch, by the same code as the coordinator would. */
export async function executeTestOrder(
  worker: WorkerContext,
  order: Order<TestWork>,
): Promise<Arming | Judgement> {
  const { facts: resolved, work } = order;
  const bug = await bugOfOrder(worker.remote, worker.bench, order);
  const build = buildFor(worker, bug, resolved);
  const inputs = await makeTestInputs(build, bug, resolved);
  if (inputs.layer.key !== work.layer)
    throw new Error("This worker's toolchain, image or platform differs from the coordinator's.");

  const test = { bug, inputs, context: contextOf(worker.options) };
  if (work.rule === 'prove') return proveOracle(test);
  if (work.rule === 'arm') return addSuite(test, work.proved);
  return judgePatch(test, work.proof, Buffer.from(work.patch, 'base64'));
}

/** Leaves the attempt in the worker's ledger. The coordinator's order stands for the approval. */
export async function executeDriveOrder(
  worker: WorkerContext,
  order: Order<DriveWork>,
): Promise<void> {
  const { prompt, claim } = order.work;
  const { isolation } = await findSandbox(worker.bench);
  if (isolation !== claim.isolation) {
    throw new Error(
      `the approval is for isolation ${claim.isolation}, and this worker has ${isolation}`,
    );
  }
  const cell = await cellOfOrder(worker, order);
  const build = buildFor(worker, cell.bug, order.facts);
  const task = orderedDrive({ ...cell, prompt, claim });
  await build.resolve(task);
  await build.spend([task], build.plan([task]).digest, newLimits(undefined, worker.options.signal));
  const outcome = build.peek(task);
  if (outcome?.status !== 'done') throw failureOf(task, outcome);
}

export async function cellOfOrder(
  { remote, bench }: WorkerContext,
  order: Order<DriveWork>,
): Promise<Cell> {
  const bug = await bugOfOrder(remote, bench, order);
  const { trial, round } = order.work;
  return cellOf(bug, await candidateOfOrder(remote, bench, order.work), trial, round);
}

/** The usual graph, with the order in place of a repository. */
function buildFor(worker: WorkerContext, bug: Bug, resolved: ResolvedBug): Build {
  const executor = new SharedCache(worker.remote, LOCAL, contextOf(worker.options).notice);
  const build = new Build({ ...worker.options, records: worker.bench.records, executor });
  build.provide(inspect(bug), resolved);
  return build;
}
