import { join } from 'node:path';
import { digestOf } from '../../cache/digest.ts';
import { readText, toJson, writeAtomic } from '../../cache/files.ts';
import { withLock } from '../../cache/lock.ts';
import { type BugEntry, withBugAdded } from '../../manifest/edit.ts';
import { InputError } from '../../manifest/input-error.ts';
import { readUserText } from '../../manifest/read-text.ts';
import { Build } from '../../pipeline/build.ts';
import { capsulesOf } from '../bench/matrix.ts';
import type { Project } from '../bench/project.ts';
import { updateMirror } from '../clone.ts';
import type { RunOptions } from '../run.ts';
import { IssueFinder } from './issues.ts';
import { type Lead, type Range, rankHistory } from './rank.ts';
import { surveyHead } from './survey-head.ts';
import { type Prospect, type Trial, tryLead } from './try-lead.ts';

export interface MineOptions extends Range {
  limit: number;
  includeFeatures?: boolean;
  retry?: boolean;
}

export interface Funnel {
  scanned: number;
  /** Commits that touch both source and tests. */
  leads: number;
  tried: number;
  armed: number;
  rejected: Record<string, number>;
  set_apart: Record<string, number>;
  /** Bugs in the manifest now. */
  total: number;
  needs_review: string[];
  commits: { commit: string; subject: string; verdict: string; detail?: string }[];
}

/** Each commit's verdict, with the settings that it was reached under. */
type Notebook = Record<string, { verdict: string; settings: string } | undefined>;

const SET_APART = ['likely-feature', 'compile-only'];

/** Arms a repository's past fixes, best lead first, and appends each that holds to the manifest at once. */
export function mine(
  project: Project,
  wanted: MineOptions,
  options: RunOptions,
  onTrial: (funnel: Funnel) => void,
): Promise<Funnel> {
  const lock = project.bench.records.lockPath(`mine ${project.id}`);
  return withLock(lock, () => new Miner(project, wanted, options, onTrial).run(), options.signal);
}

class Miner {
  private readonly funnel: Funnel;
  private readonly notebookPath: string;
  private readonly notebook: Notebook;
  private readonly ids: Set<string>;
  private readonly oracles = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly wanted: MineOptions,
    private readonly options: RunOptions,
    private readonly onTrial: (funnel: Funnel) => void,
  ) {
    const counts = { scanned: 0, leads: 0, tried: 0, armed: 0, total: capsulesOf(project).length };
    this.funnel = { ...counts, rejected: {}, set_apart: {}, needs_review: [], commits: [] };
    this.notebookPath = join(project.bench.artifacts, 'mined', `${project.id}.json`);
    this.notebook = JSON.parse(readText(this.notebookPath) ?? '{}') as Notebook;
    this.ids = new Set(project.bugs.map(({ id }) => id));
  }

  async run(): Promise<Funnel> {
    const { project, options, funnel } = this;
    const source = await updateMirror(project, options.signal);
    const leads = await this.untriedLeads();
    const prospect: Prospect = {
      project,
      manifest: this.manifestText(),
      head: await surveyHead(project),
      build: new Build({ ...options, records: project.bench.records }),
      issues: await IssueFinder.open(project, source, (text) => options.listener({ type: 'notice', text })),
      keepsAll: this.keepsAll,
    };
    const limit = this.wanted.commit ? Infinity : this.wanted.limit;
    const running = new Set<Promise<void>>();
    for (const lead of leads) {
      while (running.size > 0 && (running.size >= options.jobs || funnel.total + running.size >= limit)) {
        await Promise.race(running);
      }
      if (funnel.total >= limit || options.signal.aborted) break;
      const trial: Promise<void> = tryLead(prospect, lead)
        .catch((error: Error) => ({ verdict: 'error', detail: error.message }))
        .then((result) => this.record(lead, result))
        .finally(() => running.delete(trial));
      running.add(trial);
    }
    await Promise.all(running);
    return funnel;
  }

  private get keepsAll(): boolean {
    return this.wanted.includeFeatures === true || this.wanted.commit !== undefined;
  }

  private get settings(): string {
    return digestOf([this.project.settings, this.project.leaveOut, this.wanted.includeFeatures]).slice(0, 16);
  }

  private async untriedLeads(): Promise<Lead[]> {
    const { project, wanted, funnel } = this;
    await refuseUnknownCommits(project, wanted.commit ?? []);
    const { scanned, leads } = await rankHistory(project, wanted);
    const features = this.keepsAll ? [] : leads.filter(({ kind }) => kind === 'feature');
    Object.assign(funnel, { scanned, leads: leads.length });
    if (features.length > 0) funnel.set_apart['likely-feature'] = features.length;
    return leads.filter(({ id, kind }) => {
      if (project.bugs.some(({ fixSha }) => id.startsWith(fixSha)) || (kind === 'feature' && !this.keepsAll)) {
        return false;
      }
      const noted = this.notebook[id];
      // A bug that was mined and is no longer in the manifest was removed on purpose.
      const isSettled = noted?.verdict === 'armed' || noted?.settings === this.settings;
      return !isSettled || wanted.retry || wanted.commit;
    });
  }

  private record(lead: Lead, trial: Trial): void {
    if (this.options.signal.aborted && !trial.entry) return;
    const { funnel } = this;
    // The same fix can reach a history twice, by a cherry-pick or after a revert.
    const oracle = digestOf([trial.failToPass, trial.entry?.title]);
    const verdict = trial.entry && this.oracles.has(oracle) ? 'repeat' : trial.verdict;
    this.oracles.add(oracle);
    funnel.tried += 1;
    funnel.commits.push({ commit: lead.id, subject: lead.message.split('\n')[0] ?? '', verdict, detail: trial.detail });
    const tally = SET_APART.includes(verdict) ? funnel.set_apart : funnel.rejected;
    if (trial.entry && verdict === 'armed') this.append(lead, trial.entry);
    else tally[verdict] = (tally[verdict] ?? 0) + 1;
    if (verdict !== 'error') this.notebook[lead.id] = { verdict, settings: this.settings };
    writeAtomic(this.notebookPath, toJson(this.notebook));
    this.onTrial(funnel);
  }

  /** An id is the commit's date. Some agents are told it, so it holds nothing of the fix. */
  private append(lead: Lead, entry: BugEntry): void {
    const day = new Date(lead.time * 1000).toISOString().slice(0, 10).replaceAll('-', '');
    let id = `b${day}`;
    for (let number = 2; this.ids.has(id); number += 1) id = `b${day}.${number}`;
    this.ids.add(id);
    writeAtomic(this.project.manifestPath, withBugAdded(this.manifestText(), { id, ...entry }));
    this.funnel.armed += 1;
    this.funnel.total += 1;
    if (entry.needs_review) this.funnel.needs_review.push(id);
  }

  /** Read each time, since the user may be editing it. */
  private manifestText(): string {
    return readUserText(this.project.manifestPath, this.project.manifestPath);
  }
}

async function refuseUnknownCommits(project: Project, names: string[]): Promise<void> {
  const ids = await project.mirror.resolve(names.map((name) => `${name}^{commit}`));
  const unknown = names.filter((_, index) => !ids[index]);
  if (unknown.length > 0) {
    throw new InputError(`--commit ${unknown.join(', ')}: no such commit on a branch or tag. Check the id.`);
  }
}
