import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withScratch } from '../../adapters/folders.ts';
import { FREE_LANE, type Switchboard } from '../../adapters/queue.ts';
import { Entry } from '../../cache/ledger.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import { type Executor, type Job, LOCAL } from '../../pipeline/executor.ts';
import type { RunContext } from '../../pipeline/rule.ts';
import type { Cell } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { briefOf, currentStanding } from '../drive/drive.ts';
import { type Provisions, refuseIfOutdated } from '../drive/launch.ts';
import { closeEntry, holding, NO_CHANGE, openEntry } from '../drive/record.ts';
import { type Attempt, type Claim, FILES, type Judgement } from '../evidence/documents.ts';
import { attemptIn, isUnfinished } from '../evidence/standing.ts';
import { type Scoring, scoreAttempt } from '../score/score.ts';
import type { Site } from '../testing/site.ts';
import { orderFor, sendBrought, type Work } from './order.ts';
import { receiveFolder } from './parcel.ts';

const POLL_MS = 250;
/** How long a started drive may go without a sign of its worker, while Redis answers. */
const LOST_AFTER_MS = 8000;
const LOST = 'its worker was lost';

/** Sends arming, scoring and drives to workers. It alone writes the ledger. */
export class Coordinator implements Executor {
  constructor(
    private readonly board: Switchboard,
    private readonly remote: RemoteCache,
    private readonly providerJobs: number,
  ) {}

  async run(job: Job, context: RunContext): Promise<unknown> {
    const { rule, subject } = job.task;
    if (rule.name === 'arm') {
      const site = job.given as Site;
      return this.ask(subject as Bug, site, { rule: 'arm', layer: site.layer.key }, context);
    }
    if (rule.name === 'score')
      return this.score((subject as Cell).bug, job.given as Scoring, context);
    const isLaunch = rule.name === 'drive' && context.approved && !context.halted;
    return isLaunch
      ? this.drive(subject as Cell, job.given as Provisions, context)
      : LOCAL.run(job, context);
  }

  /** Waits for a drive that an earlier coordinator left, or takes in one whose lost worker has come back. */
  async collect(cell: Cell, signal: AbortSignal): Promise<void> {
    const { ledger } = cell.bug.project.bench;
    const entry = ledger.entries(cell.name).at(-1);
    const attempt = entry && attemptIn(entry);
    if (!entry || !attempt || !isStillOut(attempt) || ledger.isHeld(cell.name)) return;
    const claim = entry.claim<Claim>() ?? attempt;
    await holding(cell, async () => {
      if (isUnfinished(entry)) await this.waitFor(cell, entry, claim, signal);
      else await this.receive(claim, () => openEntry(cell, claim));
    });
  }

  private score(bug: Bug, given: Scoring, context: RunContext): Promise<unknown> {
    return scoreAttempt(bug, given, context, (patch) => {
      const work: Work = {
        rule: 'score',
        layer: given.layer.key,
        proof: given.arming.proof,
        patch: patch.toString('base64'),
      };
      return this.ask<Judgement>(bug, given, work, context);
    });
  }

  /** Free work: the queue retries it, and we send it again if the queue forgets it. */
  private async ask<Output>(
    bug: Bug,
    { facts }: Site,
    work: Work,
    context: RunContext,
  ): Promise<Output> {
    const id = randomUUID();
    await this.remote.putJson(`order ${id}`, await orderFor(this.remote, bug, facts, work));
    context.progress('with the workers');
    for (;;) {
      const state = await this.board.stateOf(FREE_LANE, id);
      if (state === 'unknown') await this.board.send(FREE_LANE, id);
      if (state === 'failed')
        throw new Error(`A worker failed: ${await this.board.failureOf(FREE_LANE, id)}`);
      if (state === 'completed') break;
      await sleep(POLL_MS, undefined, { signal: context.signal });
    }
    const result = await this.remote.getJson<{ output: Output }>(`result ${id}`);
    if (!result) throw new Error("The shared cache has lost a worker's result. Run again.");
    return result.output;
  }

  /** The claim comes first, and a drive is sent once. Nothing ever sends it again. */
  private async drive(cell: Cell, provisions: Provisions, context: RunContext): Promise<unknown> {
    const { bench: _, ...candidate } = cell.candidate;
    const { prompt, claim: local } = await briefOf(cell, provisions);
    const claim = { ...local, order: randomUUID() };
    const brought = await sendBrought(this.remote, cell.candidate);
    const work: Work = { rule: 'drive', candidate, trial: cell.trial, prompt, claim, brought };
    await this.remote.putJson(
      `order ${claim.order}`,
      await orderFor(this.remote, cell.bug, provisions.facts, work),
    );
    await holding(cell, async () => {
      if (context.approved) refuseIfOutdated(cell, context.approved);
      const entry = openEntry(cell, claim, context.approved?.attempt, prompt);
      await this.board.send(laneOf(cell), claim.order, this.providerJobs);
      await this.waitFor(cell, entry, claim, context.signal);
    });
    return currentStanding(cell, context.key);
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
      if (await this.mayBeAlive(laneOf(cell), id)) lastSign = Date.now();
      if (Date.now() - lastSign > LOST_AFTER_MS) {
        // Taking the worker's claim keeps a slow delivery from starting it after all.
        await this.board.markOnce(`claim:${id}`);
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

  /** While Redis cannot be asked, nothing counts as lost. */
  private async mayBeAlive(lane: string, id: string): Promise<boolean> {
    const state = await this.board.stateOf(lane, id);
    return (
      state === undefined ||
      state === 'waiting' ||
      (await this.board.isMarked(`alive:${id}`)) !== false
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
      const attempt: Attempt | undefined = isWhole ? attemptIn(delivered) : undefined;
      if (!attempt) return false;
      const entry = destination();
      for (const name of [FILES.prompt, FILES.stream, FILES.transcript, FILES.patch]) {
        const content = delivered.bytes(name);
        if (content) entry.add(name, content);
      }
      entry.addDocument(FILES.attempt, { ...attempt, delivered: true });
      await this.board.mark(`stored:${claim.order}`);
      return true;
    });
  }
}

/** Sent to a worker, whose own record of it has not arrived. */
function isStillOut({ order, ended, delivered }: Attempt): boolean {
  return order !== undefined && ended === 'interrupted' && !delivered;
}

function laneOf({ candidate }: Cell): string {
  return `drive-${(candidate.provider ?? candidate.agent).replace(/\W/g, '-')}`;
}
