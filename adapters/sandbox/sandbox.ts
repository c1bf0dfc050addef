import type { Exit, Supervision } from '../process.ts';

export type Isolation = 'bubblewrap' | 'none';

/** A host path as the sandbox shows it. */
export interface Mount {
  from: string;
  /** Its own host path, if not given. */
  to?: string;
  writable?: boolean;
}

/**
 * The folders of a workspace: the tree, the package stores, a private HOME, our own files, and
 * /tmp.
 */
export type Places = Record<'workspace' | 'deps' | 'home' | 'io' | 'tmp', string>;

export interface WorkspaceSpec {
  sandbox: SandboxSupport;
  /** A new, empty folder. The caller removes it. */
  folder: string;
  snapshot?: string;
  /** Read-only folders that each hold a workspace/ and a deps/, lowest first. */
  layers: string[];
  /** Host folders to show beside the toolchains. */
  tools: string[];
  /** Host folders that must not show, even if they lie inside one that does. */
  hidden: string[];
}

/** What this machine can do. */
export interface SandboxSupport {
  isolation: Isolation;
  /** Whether workspaces can be copy-on-write. If not, they are copies. */
  overlay: boolean;
  /** Why the sandbox that was wanted cannot be used, with the remedy. */
  unavailableReason?: string;
}

export interface SandboxedProcess extends Supervision {
  argv: string[];
  mounts: Mount[];
  online: boolean;
}

/** A way to run a workspace's commands. */
export interface Sandbox {
  name: Isolation;
  /** Whether it hides this machine's files and network. */
  confines: boolean;
  /** Tries it for real, in `scratch`. */
  probe(scratch: string): Promise<SandboxSupport>;
  /** Where commands find a workspace's folders, and our guest programs. */
  placesFor(host: Places): Places & { guest: string };
  /** The end of a command's PATH. */
  systemPath(): string[];
  /** Called once a new workspace has its content. */
  prepare(spec: WorkspaceSpec): void;
  run(spec: WorkspaceSpec, process: SandboxedProcess): Promise<Exit>;
}
