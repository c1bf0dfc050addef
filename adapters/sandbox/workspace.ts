import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import type { Readable } from 'node:stream';
import { toolEnvironment } from '../ecosystems/index.ts';
import { copyFolder, type Edits, writeFiles } from '../folders.ts';
import { joinFields } from '../git/git.ts';
import { GUEST_FOLDER } from '../guest-folder.ts';
import { call, type Environment, type Exit, type Supervision, supervise } from '../process.ts';
import { shellWords } from '../shell.ts';
import { findProgram, installedToolchains } from '../toolchains.ts';
import { isSystemPath, type Mount } from './bubblewrap.ts';
import {
  ACCOUNTS,
  GIT_IDENTITY,
  LAYERED,
  lowersOf,
  type Places,
  placesIn,
  SANDBOXED,
  SANDBOXED_GUEST,
  sandboxArguments,
  type WorkspaceSpec,
} from './layout.ts';
import { relocate } from './relocate.ts';

export interface Command extends Pick<Supervision, 'timeoutMs' | 'signal' | 'onOutput'> {
  script: string;
  /** Relative to the workspace. */
  cwd?: string;
  env?: Environment;
  /** Folders to put first on PATH. */
  bins?: string[];
  input?: string | Readable;
  mounts?: Mount[];
  online?: boolean;
}

/** A private, writable view of a snapshot and its layers, in which commands run. Its changes last between them. */
export class Workspace {
  /** Where the folders are on this machine. Under an overlay, they hold only what changed. */
  readonly host: Places;
  /** Where commands find them. */
  readonly inside: Places;
  readonly guest: string;

  constructor(readonly spec: WorkspaceSpec) {
    this.host = placesIn(spec.folder);
    this.inside = this.isSandboxed ? SANDBOXED : this.host;
    this.guest = this.isSandboxed ? SANDBOXED_GUEST : GUEST_FOLDER;
  }

  static async create(spec: WorkspaceSpec): Promise<Workspace> {
    const workspace = new Workspace(spec);
    await workspace.populate();
    return workspace;
  }

  get isSandboxed(): boolean {
    return this.spec.sandbox.isolation === 'bubblewrap';
  }

  /** Marks this workspace's processes, where there is no sandbox to hold them. */
  get marker(): string {
    return `BAKEOFF_WORKSPACE=${basename(this.spec.folder)}`;
  }

  async apply(edits: Edits): Promise<void> {
    const deleted = [...edits.keys()].filter((path) => edits.get(path) === null);
    if (deleted.length > 0)
      await this.housekeep('xargs -0 rm -f --', { input: joinFields(deleted) });
    writeFiles(this.host.workspace, edits);
  }

  /** A plain folder with the tree as commands see it, less its .git and the paths in `without`. */
  async flatten(without: string[]): Promise<string> {
    await call('chmod', ['-R', 'u+rwX', this.host.workspace]);
    if (!this.spec.sandbox.overlay) return this.host.workspace;
    const flat = join(this.spec.folder, 'flat');
    rmSync(flat, { recursive: true, force: true });
    mkdirSync(flat);
    const excludes = shellWords(['.git', ...without].map((path) => `--exclude=./${path}`));
    const pack = `tar --sparse --anchored --no-wildcards ${excludes} -cf - .`;
    await this.housekeep(`set -o pipefail; ${pack} | tar -xmf - -C /flat`, {
      mounts: [{ from: flat, to: '/flat', writable: true }],
    });
    return flat;
  }

  /** Gives what an install made the paths that it would have had in a sandbox, so that one layer serves both. */
  makePortable(): void {
    if (!this.isSandboxed) relocate(this.host, this.host, SANDBOXED);
  }

  async run(command: Command): Promise<Exit> {
    const cwd = join(this.inside.workspace, command.cwd ?? '.');
    const env = await this.environment(command, cwd);
    const shell = ['/bin/sh', '-c', `cd ${shellWords([cwd])} || exit 126\n${command.script}`];
    if (!this.isSandboxed)
      return supervise(shell, { ...command, cwd: this.spec.folder, env, marker: this.marker });
    // The environment is inherited, not passed as arguments, which anybody can list.
    const view = await sandboxArguments(this.spec, command.mounts ?? [], command.online ?? false);
    const bubblewrap = [findProgram('bwrap') ?? 'bwrap', ...view];
    const exit = await supervise([...bubblewrap, ...shell], { ...command, cwd: '/', env });
    if (exit.code === 1 && /^bwrap: .*\n$/.test(exit.output)) {
      throw new Error(`The sandbox failed. ${exit.output.trim()}`);
    }
    return exit;
  }

  private async housekeep(script: string, options: Partial<Command>): Promise<void> {
    // With the system's PATH alone: the workspace's own programs are not to be trusted.
    const trusted = shellWords(['bash', '-c', script]);
    const exit = await this.run({
      ...options,
      script: `PATH=/usr/bin:/bin ${trusted}`,
      timeoutMs: 3_600_000,
    });
    if (exit.code !== 0) throw new Error(`Could not work in the workspace: ${exit.output.trim()}`);
  }

  private async populate(): Promise<void> {
    const { folder, sandbox } = this.spec;
    for (const path of Object.values(this.host)) mkdirSync(path, { recursive: true });
    for (const [name, text] of Object.entries(ACCOUNTS)) writeFileSync(join(folder, name), text);
    writeFileSync(join(this.host.home, '.gitconfig'), GIT_IDENTITY);
    for (const place of LAYERED) {
      if (sandbox.overlay) mkdirSync(join(folder, `${place}.work`));
      else
        for (const lower of lowersOf(this.spec, place)) await copyFolder(lower, this.host[place]);
    }
    if (!this.isSandboxed) relocate(this.host, SANDBOXED, this.host);
  }

  private async environment(command: Command, cwd: string): Promise<Environment> {
    const tools = toolEnvironment({ ...this.inside, cwd, online: command.online ?? false });
    const hostPath = (process.env.PATH ?? '').split(delimiter);
    const toolchains = (await installedToolchains()).bins.filter(
      (folder) => !['/usr/bin', '/bin'].includes(folder),
    );
    const system = this.isSandboxed
      ? [...hostPath.filter(isSystemPath), '/usr/bin', '/bin']
      : hostPath;
    const extra = this.spec.tools.flatMap((folder) => [join(folder, 'bin'), folder]);
    const path = [...(command.bins ?? []), ...tools.bins, ...extra, ...toolchains, ...system];
    return {
      HOME: this.inside.home,
      TMPDIR: this.inside.tmp,
      USER: 'agent',
      LANG: 'C.UTF-8',
      TZ: 'UTC',
      PATH: [...new Set(path)].join(delimiter),
      BAKEOFF_WORKSPACE: basename(this.spec.folder),
      ...tools.env,
      ...command.env,
    };
  }
}
