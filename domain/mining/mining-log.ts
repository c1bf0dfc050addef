import { join } from 'node:path';
import { TOOLCHAINS, VERSIONED } from '../../adapters/ecosystems/index.ts';
import { listInstalledVersions } from '../../adapters/toolchains/versions.ts';
import { digestOf } from '../../cache/digest.ts';
import { readText, toJson, writeAtomic } from '../../cache/files.ts';
import type { Kind } from '../../manifest/types.ts';
import type { Project } from '../bench/project.ts';
import { findImage } from '../environment/image.ts';
import { toolVersion } from '../environment/tool-versions.ts';

/** Each commit's verdict, with the settings and toolchains that it was reached under. */
type LoggedCommits = Record<string, { verdict: string; settings: string } | undefined>;

/** What mining has tried, so that it resumes where it stopped. */
export class MiningLog {
  private readonly commits: LoggedCommits;

  private constructor(
    private readonly path: string,
    private readonly settings: string,
  ) {
    this.commits = JSON.parse(readText(path) ?? '{}') as LoggedCommits;
  }

  static async open(project: Project, kinds: readonly Kind[]): Promise<MiningLog> {
    const { records, artifacts } = project.bench;
    const toolchains = await Promise.all(
      TOOLCHAINS.map(({ name }) => toolVersion(records.memo, name)),
    );
    const settings = digestOf([
      project.settings,
      project.leaveOut,
      ...project.tools,
      kinds,
      (await findImage({ project, settings: project.settings })) ?? toolchains,
      VERSIONED.map((one) => listInstalledVersions(one).map(({ version }) => version)),
    ]).slice(0, 16);
    return new MiningLog(join(artifacts, 'mined', `${project.id}.json`), settings);
  }

  /**
   * "armed" stands under any settings: if that bug is no longer in the manifest, it was removed on
   * purpose.
   */
  knownVerdict(commit: string): string | undefined {
    const record = this.commits[commit];
    return record?.verdict === 'armed' || record?.settings === this.settings
      ? record.verdict
      : undefined;
  }

  record(commit: string, verdict: string): void {
    this.commits[commit] = { verdict, settings: this.settings };
    writeAtomic(this.path, toJson(this.commits));
  }
}
