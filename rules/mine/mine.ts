import { digestOf } from '../../cache/digest.ts';
import { withLock } from '../../cache/lock.ts';
import { type BugEntry, withBugAdded } from '../../manifest/edit.ts';
import { Build } from '../../pipeline/build.ts';
import { capsulesOf } from '../bench/matrix.ts';
import type { Project } from '../bench/project.ts';
import { updateMirror } from '../clone.ts';
import type { RunOptions } from '../run.ts';
import { countTrial, emptyFunnel, type Funnel } from './funnel.ts';
import { IssueFinder } from './issues.ts';
import { editManifest, manifestTextOf } from './manifest-file.ts';
import { Notebook } from './notebook.ts';
import { type Lead, type Range, rankHistory } from './rank.ts';
import { surveyHead } from './survey-head.ts';
import { NO_LEAD, type Prospect, type Trial, tryLead } from './try-lead.ts';

export interface MineOptions extends Range {
  limit: number;
  includeFeatures?: boolean;
  retry?: boolean;
}

/** Arms a repository's past fixes, best lead first, and appends each that holds to the manifest at once. */
export function mine(
  project: Project,
  wanted: MineOptions,
  options: RunOptions,
  onTrial: (funnel: Funnel) => void,
): Promise<Funnel> {
  const run = async (): Promise<Funnel> => {
    const notebook = await Notebook.open(project, wanted.includeFeatures);
    return new Miner(project, notebook, wanted, options, onTrial).run();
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
    private readonly notebook: Notebook,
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
    const leads = await this.untriedLeads();
    await this.tryInTurn(leads, {
      project,
      keepsAll,
      isChosen: this.wanted.commit !== undefined,
      manifest: manifestTextOf(project),
      head: await surveyHead(project),
      build: new Build({ ...options, records: project.bench.records }),
      issues: await IssueFinder.open(project, source, (text) =>
        options.listener({ type: 'notice', text }),
      ),
    });
    return this.funnel;
  }

  private async untriedLeads(): Promise<Lead[]> {
    const { project, wanted, funnel } = this;
    const { scanned, leads: ranked } = await rankHistory(project, wanted);
    const leads = wanted.commit
      ? ranked
      : ranked.filter(({ id }) => this.notebook.standingVerdict(id) !== NO_LEAD);
    const kept = leads.filter(({ kind }) => kind !== 'feature' || this.keepsAll);
    funnel.scanned = scanned;
    funnel.leads = leads.length;
    if (kept.length < leads.length) funnel.set_apart['likely-feature'] = leads.length - kept.length;

    const unlisted = kept.filter(
      ({ id }) => !project.bugs.some(({ fixSha }) => id.startsWith(fixSha)),
    );
    return wanted.retry || wanted.commit
      ? unlisted
      : unlisted.filter(({ id }) => !this.notebook.standingVerdict(id));
  }

  /** Never has more leads under way than there is room for, should they all arm. */
  private async tryInTurn(leads: Lead[], prospect: Prospect): Promise<void> {
    const { jobs, signal } = this.options;
    const limit = this.wanted.commit ? Infinity : this.wanted.limit;
    const room = (): number => limit - this.funnel.total;
    const running = new Set<Promise<void>>();
    for (const lead of leads) {
      while (running.size > 0 && running.size >= Math.min(jobs, room()))
        await Promise.race(running);
      if (room() <= 0 || signal.aborted) break;
      const trial: Promise<void> = tryLead(prospect, lead)
        .catch((error: Error) => ({ verdict: 'error', detail: error.message }))
        .then((result) => this.record(lead, result))
        .finally(() => running.delete(trial));
      running.add(trial);
    }
    await Promise.all(running);
  }

  private record(lead: Lead, trial: Trial): void {
    if (this.options.signal.aborted && !trial.entry) return;
    const verdict = trial.entry && this.isRepeat(trial) ? 'repeat' : trial.verdict;
    if (trial.entry && verdict === 'armed') this.append(lead, trial.entry);
    if (verdict !== 'error') this.notebook.note(lead.id, verdict);
    if (verdict === NO_LEAD) {
      this.funnel.leads -= 1;
      return;
    }
    countTrial(this.funnel, lead, verdict, trial.detail);
    this.onTrial(this.funnel);
  }

  /** The same fix can reach a history twice, by a cherry-pick or after a revert. */
  private isRepeat({ failToPass, entry }: Trial): boolean {
    const fix = digestOf([failToPass, entry?.title]);
    const isKnown = this.fixes.has(fix);
    this.fixes.add(fix);
    return isKnown;
  }

  private append(lead: Lead, entry: BugEntry): void {
    const id = this.newId(lead);
    editManifest(this.project, (text) => withBugAdded(text, { id, ...entry }));
    if (entry.needs_review) this.funnel.needs_review.push(id);
  }

  /** An id is the commit's date. Some agents are told it, so it holds nothing of the fix. */
  private newId({ time }: Lead): string {
    const day = new Date(time * 1000).toISOString().slice(0, 10).replaceAll('-', '');
    let id = `b${day}`;
    for (let number = 2; this.ids.has(id); number += 1) id = `b${day}.${number}`;
    this.ids.add(id);
    return id;
  }
}
