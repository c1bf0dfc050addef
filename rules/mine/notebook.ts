import { join } from 'node:path';
import { TOOL_NAMES } from '../../adapters/toolchains.ts';
import { digestOf } from '../../cache/digest.ts';
import { readText, toJson, writeAtomic } from '../../cache/files.ts';
import type { Project } from '../bench/project.ts';
import { toolVersion } from '../install/install.ts';

/** Each commit's verdict, with the settings and toolchains that it was reached under. */
type Notes = Record<string, { verdict: string; settings: string } | undefined>;

/** What mining has tried, so that it resumes where it stopped. */
export class Notebook {
  private readonly notes: Notes;

  private constructor(
    private readonly path: string,
    private readonly settings: string,
  ) {
    this.notes = JSON.parse(readText(path) ?? '{}') as Notes;
  }

  static async open(project: Project, includeFeatures: boolean | undefined): Promise<Notebook> {
    const toolchains = await Promise.all(
      TOOL_NAMES.map((tool) => toolVersion(project.bench, tool)),
    );
    const settings = digestOf([
      project.settings,
      project.leaveOut,
      includeFeatures,
      toolchains,
    ]).slice(0, 16);
    return new Notebook(join(project.bench.artifacts, 'mined', `${project.id}.json`), settings);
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
