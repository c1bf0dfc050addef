import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import type { Readable } from 'node:stream';
import { ECOSYSTEMS, toolEnvironment } from '../ecosystems/index.ts';
import { joinFields } from '../git/git.ts';
import {
  copyFolder,
  type Edits,
  makeReadable,
  removeFolder,
  writeFiles,
} from '../system/folders.ts';
import type { Environment, Exit, Supervision } from '../system/process.ts';
import { shellWords } from '../text/shell.ts';
import { SANDBOXES } from './index.ts';
import { isOverlaid, LAYERED, lowersOf, placesIn, relocateInstalled, SANDBOXED } from './layout.ts';
import type { Mount, Places, Sandbox, SandboxedProcess, WorkspaceSpec } from './sandbox.ts';

/** Tests and agents make commits, which git refuses from nobody. */
const GIT_IDENTITY = '[user]\nname = agent\nemail = agent@example.invalid\n';

export interface Command extends Pick<Supervision, 'timeoutMs' | 'clock' | 'signal' | 'onOutput'> {
  script: string;
  /** What its time is put down to, in the file that BAKEOFF_TIMES names. */
  purpose?: 'install' | 'compile' | 'build' | 'test';
  /** Relative to the workspace. */
  cwd?: string;
  env?: Environment;
  /** Folders to put first on PATH. */
  bins?: string[];
  input?: string | Readable;
  mounts?: Mount[];
  online?: boolean;
  gateway?: SandboxedProcess['gateway'];
  marker?: Supervision['marker'];
}

/** What each command needs to reach the services that run beside it. */
export type Connection = Pick<Command, 'env' | 'bins' | 'mounts' | 'online'> & { network?: string };

/**
 * A private, writable view of a snapshot and its layers, in which commands run. Its changes last
 * between them.
 */
export class Workspace {
  /** Where the folders are on this machine. Under an overlay, they hold only what changed. */
  readonly host: Places;
  /** Where commands find them. */
  readonly inside: Places;
  readonly guest: string;
  readonly node: string;
  private readonly sandbox: Sandbox;

  constructor(
    readonly spec: WorkspaceSpec,
    private readonly connection: Connection = {},
  ) {
    this.host = placesIn(spec.folder);
    this.sandbox = SANDBOXES[spec.sandbox.isolation];
    const { guest, node, ...inside } = this.sandbox.placesFor(this.host);
    this.inside = inside;
    this.guest = guest;
    this.node = node;
  }

  static async create(spec: WorkspaceSpec): Promise<Workspace> {
    const workspace = new Workspace(spec);
    await workspace.populate();
    return workspace;
  }

  get isSandboxed(): boolean {
    return this.sandbox.confines;
  }

  /** The same workspace, with this connection for each command. */
  connected(connection: Connection): Workspace {
    return new Workspace(this.spec, connection);
  }

  async apply(edits: Edits): Promise<void> {
    const deleted = [...edits.keys()].filter((path) => edits.get(path) === null);
    if (deleted.length > 0)
      await this.runTrusted('xargs -0 rm -f --', { input: joinFields(deleted) });
    writeFiles(this.host.workspace, edits);
  }

  /** A plain folder with the tree as commands left it, all of which can be read. */
  async exposeTree(): Promise<string> {
    await makeReadable(this.host.workspace);
    if (!isOverlaid(this.spec, 'workspace')) return this.host.workspace;
    const flat = join(this.spec.folder, 'flat');
    await removeFolder(flat);
    mkdirSync(flat);
    await this.runTrusted('cp -RPp . /flat', {
      mounts: [{ from: flat, to: '/flat', writable: true }],
    });
    return flat;
  }

  /**
   * Gives what an install made the paths that it would have had in a sandbox, so that one layer
   * serves both.
   */
  makePortable(): void {
    if (!this.isSandboxed) relocateInstalled(this.host, this.host, SANDBOXED);
  }

  async run(command: Command): Promise<Exit> {
    const cwd = join(this.inside.workspace, command.cwd ?? '.');
    const env = await this.environment(command, cwd);
    const argv = ['/bin/sh', '-c', `cd ${shellWords([cwd])} || exit 126\n${command.script}`];
    const online = command.online ?? this.connection.online ?? false;
    const { network } = this.connection;
    const mounts = [...(this.connection.mounts ?? []), ...(command.mounts ?? [])];
    const exit = await this.sandbox.run(this.spec, {
      ...command,
      argv,
      env,
      mounts,
      online,
      network,
    });
    recordTime(command, exit);
    return exit;
  }

  endLeftovers(): Promise<void> {
    return this.sandbox.endLeftovers(this.spec);
  }

  /** Runs a script of bakeoff's own, which must succeed. */
  async runTrusted(script: string, options: Partial<Command> = {}): Promise<void> {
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
    const { folder } = this.spec;
    for (const path of Object.values(this.host)) mkdirSync(path, { recursive: true });
    writeFileSync(join(this.host.home, '.gitconfig'), GIT_IDENTITY);
    for (const place of LAYERED) {
      if (isOverlaid(this.spec, place)) mkdirSync(join(folder, `${place}.work`));
      else
        for (const lower of lowersOf(this.spec, place)) await copyFolder(lower, this.host[place]);
    }
    for (const { relink } of ECOSYSTEMS)
      relink(lowersOf(this.spec, 'deps'), this.host.deps, this.spec.tools);
    this.sandbox.prepare(this.spec);
  }

  private async environment(command: Command, cwd: string): Promise<Environment> {
    const tools = toolEnvironment({ ...this.inside, cwd, online: command.online ?? false });
    const system = await this.sandbox.systemPath();
    const extra = this.spec.tools.flatMap((folder) => [join(folder, 'bin'), folder]);
    const clients = this.connection.bins ?? [];
    const path = [...(command.bins ?? []), ...tools.bins, ...clients, ...extra, ...system];
    return {
      HOME: this.inside.home,
      TMPDIR: this.inside.tmp,
      USER: 'agent',
      LANG: 'C.UTF-8',
      TZ: 'UTC',
      PATH: [...new Set(path)].join(delimiter),
      BAKEOFF_WORKSPACE: basename(this.spec.folder),
      ...tools.env,
      ...this.spec.toolVariables,
      ...this.connection.env,
      ...command.env,
    };
  }
}

function recordTime({ purpose }: Command, { seconds }: Exit): void {
  const file = process.env.BAKEOFF_TIMES;
  if (file && purpose) appendFileSync(file, `${purpose} ${seconds.toFixed(2)}\n`);
}
