import type { Exit, Supervision } from '../system/process.ts';

export type Isolation = 'bubblewrap' | Engine | 'none';

/** A container engine, by the name of its program. */
export type Engine = 'podman' | 'docker';

/** A host path as the sandbox shows it. */
export interface Mount {
  from: string;
  /** Its own host path, if not given. */
  to?: string;
  writable?: boolean;
  /** A sandbox that shows this machine's system files shows it already. */
  isOfSystem?: boolean;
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
  /** The tree is a real copy even where overlays work. An overlay cannot rename a folder. */
  copiesTree?: boolean;
  /** Read-only folders that each hold a workspace/ and a deps/, lowest first. */
  layers: string[];
  /** Host folders to show beside the toolchains. */
  tools: string[];
  /** What those need to work, such as JAVA_HOME. */
  toolVariables?: Record<string, string>;
  /** Host folders that must not show, even if they lie inside one that does. */
  hidden: string[];
  /** For a container: the id of its image. */
  image?: string;
  /** For a container: the folder with a Linux build of Node, and of the agent's CLI. */
  agentLayer?: string;
}

/** What this machine can do. */
export interface SandboxSupport {
  isolation: Isolation;
  /** Whether workspaces can be copy-on-write. If not, they are copies. */
  overlay: boolean;
  /** For a container: the user and group that stand for us inside it. */
  user?: { uid: number; gid: number };
  /** For a container: the name of the machine that it runs on. */
  engineHost?: string;
  /** Why the sandbox that was wanted cannot be used, with the remedy. */
  unavailableReason?: string;
  /** An engine that is installed, and would do if it were running. */
  stoppedEngine?: Engine;
}

export function unavailable(unavailableReason: string): SandboxSupport {
  return { isolation: 'none', overlay: false, unavailableReason };
}

export interface SandboxedProcess extends Supervision {
  argv: string[];
  mounts: Mount[];
  online: boolean;
  /** A Unix socket on this machine, which the process is to find at `GATEWAY_SOCKET`. */
  gateway?: string;
  /** The id of a network to be in, in place of one of its own. */
  network?: string;
}

/** A network with only loopback, which several commands can share. */
export interface Network {
  id: string;
  close(): Promise<void>;
}

/** A way to run a workspace's commands. */
export interface Sandbox {
  name: Isolation;
  /** Whether it hides this machine's files and network. */
  confines: boolean;
  /** Tries it for real, in `scratch`. */
  probe(scratch: string): Promise<SandboxSupport>;
  /** Where commands find a workspace's folders, our guest programs, and the Node that runs those. */
  placesFor(host: Places): Places & { guest: string; node: string };
  /** The end of a command's PATH. */
  systemPath(): Promise<string[]>;
  /** Called once a new workspace has its content. */
  prepare(spec: WorkspaceSpec): void;
  run(spec: WorkspaceSpec, process: SandboxedProcess): Promise<Exit>;
  /** Absent if its commands can only be in this machine's network. */
  openNetwork?(spec: WorkspaceSpec): Promise<Network>;
  /** Ends what a bakeoff that died has left running in a workspace. */
  endLeftovers(spec: WorkspaceSpec): Promise<void>;
}
