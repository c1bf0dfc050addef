import { digestOf } from '../../cache/digest.ts';
import { withLock } from '../../cache/lock.ts';
import { capsulesOf } from '../../domain/bench/matrix.ts';
import type { Project } from '../../domain/bench/project.ts';
import { updateMirror } from '../../domain/environment/mirror.ts';
import { inspectHead } from '../../domain/mining/detect.ts';
import { countCommit, emptyFunnel, type Funnel } from '../../domain/mining/funnel.ts';
import { IssueFinder } from '../../domain/mining/issues.ts';
import { editManifest, readManifestText } from '../../domain/mining/manifest-file.ts';
import { MiningLog } from '../../domain/mining/mining-log.ts';
import { type FixCommit, type Range, rankHistory } from '../../domain/mining/rank.ts';
import { type BugEntry, withBugAdded } from '../../manifest/edit.ts';
import { Build } from '../../pipeline/build.ts';
import type { RunOptions } from '../run/run.ts';
import { CHANGES_NO_TEST, type CommitResult, type MiningContext, tryCommit } from './try-commit.ts';

export interface MineOptions extends Range {
  limit: number;
  includeFeatures?: boolean;
  retry?: boolean;
}

/**
 * Arms a repository's past fixes, the likeliest first, and appends each that holds to the manifest
 * at once.
 */
export function mine(
  project: Project,
  wanted: MineOptions,
  options: RunOptions,
  onTrial: (funnel: Funnel) => void,
): Promise<Funnel> {
  const run = async (): Promise<Funnel> => {
    const log = await MiningLog.open(project, wanted.includeFeatures);
    return new Miner(project, log, wanted, options, onTrial).run();
  };
  return withLock(project.bench.records.lockPath(`mine ${project.id}`), run, options.signal);
}

class Miner {
  private readonly funnel: Funnel;
  private readonly keepsAll: boolean;
  private readonly ids: Set<string>;
  private readonly fixes = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly log: MiningLog,
    private readonly wanted: MineOptions,
    private readonly options: RunOptions,
    private readonly onTrial: (funnel: Funnel) => void,
  ) {
    this.funnel = emptyFunnel(capsulesOf(project).length);
    this.keepsAll = wanted.includeFeatures === true || wanted.commit !== undefined;
    this.ids = new Set(project.bugs.map(({ id }) => id));
  }

  async run(): Promise<Funnel> {
    const { project, options, keepsAll } = this;
    const source = await updateMirror(project, options.signal);
    const commits = await this.untriedCommits();
    await this.tryInTurn(commits, {
      project,
      keepsAll,
      isChosen: this.wanted.commit !== undefined,
      manifest: readManifestText(project),
      head: await inspectHead(project),
      build: new Build({ ...options, records: project.bench.records }),
      issues: await IssueFinder.open(project, source, (text) =>
        options.listener({ type: 'notice', text }),
      ),
    });
    return this.funnel;
  }

  private async untriedCommits(): Promise<FixCommit[]> {
    const { project, wanted, funnel } = this;
    const { scanned, commits: ranked } = await rankHistory(project, wanted);
    const commits = wanted.commit
      ? ranked
      : ranked.filter(({ id }) => this.log.knownVerdict(id) !== CHANGES_NO_TEST);
    const kept = commits.filter(({ kind }) => kind !== 'feature' || this.keepsAll);
    funnel.scanned = scanned;
    funnel.leads = commits.length;
    if (kept.length < commits.length)
      funnel.set_apart['likely-feature'] = commits.length - kept.length;

    const unlisted = kept.filter(
      ({ id }) => !project.bugs.some(({ fixSha }) => id.startsWith(fixSha)),
    );
    return wanted.retry || wanted.commit
      ? unlisted
      : unlisted.filter(({ id }) => !this.log.knownVerdict(id));
  }

  /** Never has more commits under way than there is room for, should they all arm. */
  private async tryInTurn(commits: FixCommit[], mining: MiningContext): Promise<void> {
    const { jobs, signal } = this.options;
    const limit = this.wanted.commit ? Infinity : this.wanted.limit;
    const room = (): number => limit - this.funnel.total;
    const running = new Set<Promise<void>>();
    for (const commit of commits) {
      while (running.size > 0 && running.size >= Math.min(jobs, room()))
        await Promise.race(running);
      if (room() <= 0 || signal.aborted) break;
      const trial: Promise<void> = tryCommit(mining, commit)
        .catch((error: Error) => ({ verdict: 'error', detail: error.message }))
        .then((result) => this.record(commit, result))
        .finally(() => running.delete(trial));
      running.add(trial);
    }
    await Promise.all(running);
  }

  private record(commit: FixCommit, trial: CommitResult): void {
    if (this.options.signal.aborted && !trial.entry) return;
    const verdict = trial.entry && this.isRepeat(trial) ? 'repeat' : trial.verdict;
    if (trial.entry && verdict === 'armed') this.append(commit, trial.entry);
    if (verdict !== 'error' && !trial.metMachineFault) this.log.record(commit.id, verdict);
    if (verdict === CHANGES_NO_TEST) {
      this.funnel.leads -= 1;
      return;
    }
    countCommit(this.funnel, commit, verdict, trial.detail);
    this.onTrial(this.funnel);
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
