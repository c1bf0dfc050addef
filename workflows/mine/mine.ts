import { digestOf } from '../../cache/digest.ts';
import { withLock } from '../../cache/lock.ts';
import type { Bug, Project } from '../../domain/bench/project.ts';
import { capsulesOf } from '../../domain/bench/projects.ts';
import { updateMirror } from '../../domain/environment/mirror.ts';
import { SIZES, type Size } from '../../domain/judge/size.ts';
import { adjustmentOf } from '../../domain/mining/adjustments.ts';
import { CommitQueue, estimateSize, type SizedCommit } from '../../domain/mining/commit-queue.ts';
import { inspectHead } from '../../domain/mining/detect.ts';
import {
  FEWEST_TRIES,
  findSecondsLeft,
  forecastOf,
  secondsPerTry,
} from '../../domain/mining/forecast.ts';
import {
  countTried,
  countUntried,
  emptyFunnel,
  type Funnel,
  isOfOtherKind,
} from '../../domain/mining/funnel.ts';
import { editManifest, readManifestText } from '../../domain/mining/manifest-file.ts';
import { MiningLog } from '../../domain/mining/mining-log.ts';
import { Neighbours, placeOf } from '../../domain/mining/neighbours.ts';
import { type FixCommit, type Range, rankHistory } from '../../domain/mining/rank.ts';
import { findRepeatedFailure } from '../../domain/mining/repeated-failure.ts';
import { IssueFinder } from '../../domain/mining/ticket/issues.ts';
import { type BugEntry, withBugAdded } from '../../manifest/edit.ts';
import type { Kind } from '../../manifest/types.ts';
import { Build } from '../../pipeline/build.ts';
import type { RunOptions } from '../run/run.ts';
import { CHANGES_NO_TEST, type CommitResult, type MiningContext, tryCommit } from './try-commit.ts';

export interface MineOptions extends Range {
  limit: number;
  kinds: readonly Kind[];
  retry?: boolean;
  size?: Size[];
}

export type MiningListener = (funnel: Funnel, secondsLeft?: number) => void;

/**
 * Arms a repository's past changes, the likeliest first, and appends each that holds to the manifest
 * at once.
 */
export function mine(
  project: Project,
  wanted: MineOptions,
  options: RunOptions,
  onTrial: MiningListener,
): Promise<Funnel> {
  const run = async (): Promise<Funnel> => {
    const log = await MiningLog.open(project, wanted.kinds);
    return new Miner(project, log, wanted, options, onTrial).run();
  };
  return withLock(project.bench.records.lockPath(`mine ${project.id}`), run, options.signal);
}

class Miner {
  private readonly funnel: Funnel;
  private readonly ids: Set<string>;
  private readonly fixes = new Set<string>();
  private readonly neighbours = new Neighbours();
  private readonly running = new Map<Promise<void>, SizedCommit>();
  private readonly began = performance.now();
  private readonly ends: number[] = [];

  constructor(
    private readonly project: Project,
    private readonly log: MiningLog,
    private readonly wanted: MineOptions,
    private readonly options: RunOptions,
    private readonly onTrial: MiningListener,
  ) {
    this.funnel = emptyFunnel(capsulesOf(project));
    this.ids = new Set(project.bugs.map(({ id }) => id));
  }

  async run(): Promise<Funnel> {
    const { project, options } = this;
    const source = await updateMirror(project, options.signal);
    const sizes = this.wanted.size ?? SIZES;
    const queue = new CommitQueue(await this.untriedCommits(), sizes, (commit) =>
      estimateSize(project.mirror, commit),
    );
    await this.tryInTurn(queue, {
      neighbours: this.neighbours,
      project,
      kinds: this.wanted.kinds,
      isChosen: this.wanted.commit !== undefined,
      manifest: readManifestText(project),
      head: await inspectHead(project),
      build: new Build({ ...options, records: project.bench.records }),
      issues: await IssueFinder.open(project, source, (text) =>
        options.listener({ type: 'notice', text }),
      ),
    });
    for (const commit of queue.rest) {
      const isWanted = !commit.size || sizes.includes(commit.size);
      countUntried(this.funnel, commit, isWanted ? 'not-reached' : 'other-size');
    }
    return this.funnel;
  }

  private async untriedCommits(): Promise<FixCommit[]> {
    const { project, wanted, funnel } = this;
    const { scanned, commits: ranked } = await rankHistory(project, wanted, wanted.kinds);
    const commits = wanted.commit
      ? ranked
      : ranked.filter(({ id }) => this.log.knownVerdict(id) !== CHANGES_NO_TEST);
    funnel.scanned = scanned;
    funnel.leads = commits.length;
    const untried: FixCommit[] = [];
    for (const commit of commits) {
      const bug = project.bugs.find(({ fixSha }) => commit.id.startsWith(fixSha));
      if (bug) await this.noteListed(commit, bug);
      const reason = bug ? 'in-the-manifest' : this.whyNotTried(commit);
      if (reason) countUntried(funnel, commit, reason);
      else untried.push(commit);
    }
    return untried;
  }

  private whyNotTried({ id }: FixCommit): string | undefined {
    const known = this.wanted.retry || this.wanted.commit ? undefined : this.log.knownVerdict(id);
    return known && !isOfOtherKind(known) ? 'tried-before' : known;
  }

  /** An earlier bug has its share of the sizes, and its settings may serve its neighbours. */
  private async noteListed(commit: FixCommit, { settings }: Bug): Promise<void> {
    this.funnel.sizes[await estimateSize(this.project.mirror, commit)] += 1;
    this.neighbours.noteSuccess(
      placeOf(settings),
      commit.time * 1000,
      adjustmentOf(settings, this.project.settings),
    );
  }

  private get room(): number {
    return this.wanted.commit ? Infinity : this.wanted.limit - this.funnel.total;
  }

  /** Never has more commits under way than there is room for, should they all arm. */
  private async tryInTurn(queue: CommitQueue, mining: MiningContext): Promise<void> {
    const { running, options } = this;
    const countOf = (size: Size): number =>
      this.funnel.sizes[size] + [...running.values()].filter((one) => one.size === size).length;
    for (;;) {
      while (running.size > 0 && running.size >= Math.min(options.jobs, this.room))
        await Promise.race(running.keys());
      const goesOn = !(await this.stopIfFailing(queue)) && this.room > 0 && !options.signal.aborted;
      const commit = goesOn && (await queue.take(countOf));
      if (!commit) break;
      const trial: Promise<void> = tryCommit(mining, commit)
        .catch((error: Error) => ({ verdict: 'error', detail: error.message }))
        .then((result) => this.record(commit, result, queue))
        .finally(() => running.delete(trial));
      running.set(trial, commit);
    }
    await Promise.all(running.keys());
  }

  /** A commit that is under way may yet arm, so it waits for those before it decides. */
  private async stopIfFailing(queue: CommitQueue): Promise<boolean> {
    if (this.wanted.commit || queue.length === 0 || !findRepeatedFailure(this.funnel)) return false;
    await Promise.all(this.running.keys());
    this.funnel.stopped = findRepeatedFailure(this.funnel);
    return this.funnel.stopped !== undefined;
  }

  private record(commit: SizedCommit, trial: CommitResult, queue: CommitQueue): void {
    if (this.options.signal.aborted && !trial.entry) return;
    const { entry, kind, size = commit.size, detail, error, remedy } = trial;
    const verdict = entry ? this.verdictOfArmed(trial, size) : trial.verdict;
    if (entry && verdict === 'armed') this.append(commit, entry);
    const isLasting = verdict !== 'error' && verdict !== 'other-size' && !trial.isInconclusive;
    if (isLasting) this.log.record(commit.id, verdict);
    if (verdict === CHANGES_NO_TEST) {
      this.funnel.leads -= 1;
      return;
    }
    if (isOfOtherKind(verdict)) {
      countUntried(this.funnel, commit, verdict);
      return;
    }
    countTried(this.funnel, commit, { verdict, kind, size, detail, error, remedy });
    if (entry || error || verdict === 'no-tests')
      queue.noteResult(commit, entry ? 'armed' : 'broken');
    this.tellProgress(commit, queue);
  }

  private tellProgress(done: FixCommit, queue: CommitQueue): void {
    const { funnel } = this;
    const waiting = [...queue.rest, ...this.running.values()].filter((one) => one !== done);
    this.ends.push((performance.now() - this.began) / 1000);
    const pace = {
      secondsPerTry: secondsPerTry(this.ends),
      room: this.room,
      waiting: waiting.length,
    };
    if (funnel.tried >= FEWEST_TRIES && funnel.armed > 0 && waiting.length > 0) {
      const categories = waiting.map(({ category }) => category);
      funnel.forecast ??= forecastOf(funnel, pace, categories);
    }
    this.onTrial(funnel, findSecondsLeft(funnel, pace));
  }

  private verdictOfArmed(trial: CommitResult, size: Size): string {
    if (this.wanted.size?.includes(size) === false) return 'other-size';
    return this.isRepeat(trial) ? 'repeat' : 'armed';
  }

  /** The same fix can reach a history twice, by a cherry-pick or after a revert. */
  private isRepeat({ failToPass, entry }: CommitResult): boolean {
    const fix = digestOf([failToPass, entry?.title]);
    const isKnown = this.fixes.has(fix);
    this.fixes.add(fix);
    return isKnown;
  }

  private append(commit: FixCommit, entry: BugEntry): void {
    const id = this.newId(commit);
    editManifest(this.project, (text) => withBugAdded(text, { id, ...entry }));
    if (entry.needs_review) this.funnel.needs_review.push(id);
  }

  /** An id is the commit's date. Some agents are told it, so it holds nothing of the fix. */
  private newId({ time }: FixCommit): string {
    const day = new Date(time * 1000).toISOString().slice(0, 10).replaceAll('-', '');
    let id = `b${day}`;
    for (let number = 2; this.ids.has(id); number += 1) id = `b${day}.${number}`;
    this.ids.add(id);
    return id;
  }
}
