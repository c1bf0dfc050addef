import { join } from 'node:path';
import { digestOf } from '../../cache/digest.ts';
import { readText, toJson, writeAtomic } from '../../cache/files.ts';
import type { Project } from '../bench/project.ts';

/** Each commit's verdict, with the settings that it was reached under. */
type Notes = Record<string, { verdict: string; settings: string } | undefined>;

/** What mining has tried, so that it resumes where it stopped. */
export class Notebook {
  private readonly path: string;
  private readonly notes: Notes;
  private readonly settings: string;

  constructor(project: Project, includeFeatures: boolean | undefined) {
    this.path = join(project.bench.artifacts, 'mined', `${project.id}.json`);
    this.notes = JSON.parse(readText(this.path) ?? '{}') as Notes;
    this.settings = digestOf([project.settings, project.leaveOut, includeFeatures]).slice(0, 16);
  }

  /** "armed" stands under any settings: if that bug is no longer in the manifest, it was removed on purpose. */
  standingVerdict(commit: string): string | undefined {
    const note = this.notes[commit];
    return note?.verdict === 'armed' || note?.settings === this.settings ? note.verdict : undefined;
  }

  note(commit: string, verdict: string): void {
    this.notes[commit] = { verdict, settings: this.settings };
    writeAtomic(this.path, toJson(this.notes));
  }
}
