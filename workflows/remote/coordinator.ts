import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FREE_QUEUE, type JobQueue } from '../../adapters/remote/queue.ts';
import { withScratch } from '../../adapters/system/folders.ts';
import { Entry } from '../../cache/ledger.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import { clearWorkFolder } from '../../domain/attempt/agent-workspace.ts';
import { createLaunchSpec, type DriveInputs } from '../../domain/attempt/drive.ts';
import { type LaunchContext, refuseIfOutdated } from '../../domain/attempt/launch.ts';
import { closeEntry, NO_CHANGE, openEntry, withCellLock } from '../../domain/attempt/record.ts';
import type { Workers } from '../../domain/attempt/workers.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import {
  type AttemptStatus,
  isUnfinished,
  readAttempt,
  readStoredAttempt,
} from '../../domain/evidence/attempts.ts';
import {
  type Attempt,
  type Claim,
  FILES,
  type Judgement,
  type Proof,
} from '../../domain/evidence/documents.ts';
import type { Arming, Proved, Proving } from '../../domain/judge/arming.ts';
import type { TestContext } from '../../domain/judge/test-context.ts';
import { type Executor, type Job, LOCAL } from '../../pipeline/executor.ts';
import type { RunContext } from '../../pipeline/rule.ts';
import { orderFor, sendCandidateFiles, type TestWork, type Work } from './order.ts';
import { receiveFolder } from './transfer.ts';

const POLL_MS = 250;
/** How long a started drive may go without a sign of its worker, while Redis answers. */
const LOST_AFTER_MS = 8000;
const LOST = 'its worker was lost';

/** Sends to workers the rules that say they may run there. It alone writes the ledger. */
export class Coordinator implements Executor, Workers {
  constructor(
    private readonly queue: JobQueue,
    private readonly remote: RemoteCache,
    private readonly providerJobs: number,
  ) {}

  run(job: Job, context: RunContext): Promise<unknown> {
    const { rule, subject } = job.task;
    return rule.runOnWorker?.(subject, job.given, context, this) ?? LOCAL.run(job, context);
  }

  prove(test: TestContext): Promise<Proving> {
    return this.runFreeOrder(test, { rule: 'prove', layer: test.inputs.layer.key });
  }

  addSuite(test: TestContext, proved: Proved): Promise<Arming> {
    return this.runFreeOrder(test, { rule: 'arm', layer: test.inputs.layer.key, proved });
  }

  judge(test: TestContext, proof: Proof, patch: Buffer): Promise<Judgement> {
    const layer = test.inputs.layer.key;
    return this.runFreeOrder(test, {
      rule: 'score',
      layer,
      proof,
      patch: patch.toString('base64'),
    });
  }

  /**
   * Waits for a drive that an earlier coordinator left, or takes in one whose lost worker has come
   * back.
   */
  async collect(cell: Cell, signal: AbortSignal): Promise<void> {
    const entry = cell.slot.lastOwnEntry ?? cell.slot.entries.findLast(({ clone }) => !clone);
    const attempt = entry && readAttempt(entry);
    if (!entry || !attempt || !awaitsDelivery(attempt) || cell.slot.isLocked) return;
    const claim = entry.claim<Claim>() ?? attempt;
    await withCellLock(cell, async () => {
      if (isUnfinished(entry)) await this.waitFor(cell, entry, claim, signal);
      else await this.receive(claim, () => openEntry(cell, claim));
    });
  }

  /** Free work: the queue retries it, and we send it again if the queue forgets it. */
  private async runFreeOrder<Output>(
    { bug, inputs, context }: TestContext,
    work: TestWork,
  ): Promise<Output> {
    const id = randomUUID();
    await this.remote.putJson(
      `order ${id}`,
      await orderFor(this.remote, bug, inputs.resolved, work),
    );
    context.progress('with the workers');
    for (;;) {
      const state = await this.queue.stateOf(FREE_QUEUE, id);
      if (state === 'unknown') await this.queue.send(FREE_QUEUE, id);
      if (state === 'failed')
        throw new Error(`A worker failed: ${await this.queue.failureOf(FREE_QUEUE, id)}`);
      if (state === 'completed') break;
      await sleep(POLL_MS, undefined, { signal: context.signal });
    }
    const result = await this.remote.getJson<{ output: Output }>(`result ${id}`);
    if (!result) throw new Error("The shared cache has lost a worker's result. Run again.");
    return result.output;
  }

  /** The claim comes first, and a drive is sent once. Nothing ever sends it again. */
  async drive(cell: Cell, inputs: DriveInputs, context: LaunchContext): Promise<AttemptStatus> {
    const { bench: _, ...candidate } = cell.candidate;
    const { prompt, claim: local } = await createLaunchSpec(cell, inputs);
    const claim = { ...local, order: randomUUID() };
    const brought = await sendCandidateFiles(this.remote, cell.candidate);
    const work: Work = {
      rule: 'drive',
      candidate,
      trial: cell.trial,
      round: cell.round,
      prompt,
      claim,
      brought,
    };
    await this.remote.putJson(
      `order ${claim.order}`,
      await orderFor(this.remote, cell.bug, inputs.resolved, work),
    );
    await withCellLock(cell, async () => {
      if (context.approved) refuseIfOutdated(cell, context.approved.attempt);
      await clearWorkFolder(cell);
      const entry = openEntry(cell, claim, context.approved?.attempt, prompt);
      await this.queue.send(queueNameOf(cell), claim.order, this.providerJobs);
      await this.waitFor(cell, entry, claim, context.signal);
    });
    return readStoredAttempt(cell, context.key);
  }

  private async waitFor(
    cell: Cell,
    entry: Entry,
    claim: Claim,
    signal: AbortSignal,
  ): Promise<void> {
    const id = claim.order ?? '';
    let lastSign = Date.now();
    while (!(await this.receive(claim, () => entry))) {
      await this.throwIfUnstored(id);
      if (await this.mayBeAlive(queueNameOf(cell), id)) lastSign = Date.now();
      if (Date.now() - lastSign > LOST_AFTER_MS) {
        // Taking the worker's claim keeps a slow delivery from starting it after all.
        await this.queue.markOnce(`claim:${id}`);
        return closeEntry(
          entry,
          claim,
          { ended: 'interrupted', reason: LOST, seconds: null, usage: null },
          NO_CHANGE,
        );
      }
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  /** The entry stays open, so the cell is not driven again, and a later run collects it. */
  private async throwIfUnstored(id: string): Promise<void> {
    const told = await this.remote.getJson<{ fault: string }>(`fault ${id}`).catch(() => undefined);
    if (!told) return;
    const problem = `A worker keeps the agent's work, but could not store its patch: ${told.fault}`;
    throw new Error(`${problem}\nFix that on the worker, and run again to collect it, for free.`);
  }

  /** While Redis cannot be asked, nothing counts as lost. */
  private async mayBeAlive(queueName: string, id: string): Promise<boolean> {
    const state = await this.queue.stateOf(queueName, id);
    return (
      state === undefined ||
      state === 'waiting' ||
      (await this.queue.isMarked(`alive:${id}`)) !== false
    );
  }

  /** Copies a delivered attempt into the ledger, and only then lets the worker forget it. */
  private async receive(claim: Claim, destination: () => Entry): Promise<boolean> {
    const result = await this.remote
      .getJson<{ parts: string[] }>(`result ${claim.order}`)
      .catch(() => undefined);
    if (!result) return false;
    return withScratch(async (scratch) => {
      const delivered = new Entry(join(scratch, 'entry'));
      const isWhole = await receiveFolder(this.remote, result.parts, delivered.folder).catch(
        () => false,
      );
      const attempt: Attempt | undefined = isWhole ? readAttempt(delivered) : undefined;
      if (!attempt) return false;
      const entry = destination();
      for (const name of [
        FILES.prompt,
        FILES.stream,
        FILES.transcript,
        FILES.services,
        FILES.patch,
      ]) {
        const content = delivered.bytes(name);
        if (content) entry.add(name, content);
      }
      entry.addDocument(FILES.attempt, { ...attempt, delivered: true });
      await this.queue.mark(`stored:${claim.order}`);
      return true;
    });
  }
}

/** Sent to a worker, whose own record of it has not arrived. */
function awaitsDelivery({ order, ended, delivered }: Attempt): boolean {
  return order !== undefined && ended === 'interrupted' && !delivered;
}

function queueNameOf({ candidate }: Cell): string {
  return `drive-${(candidate.provider ?? candidate.agent).replace(/\W/g, '-')}`;
}
