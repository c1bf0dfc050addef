import type { ServiceSpec } from '../../manifest/types.ts';

/** An installed server program. */
export interface Program {
  /** With no link in it. Its clients lie in the same folder, or on PATH. */
  path: string;
  version: string;
  /** What a sandbox must show for it to work, beyond the system's folders. */
  folders: string[];
}

/** A service as one run starts it. Its scripts run in a folder of its own, and keep the data in data/. */
export interface Instance {
  service: ServiceSpec;
  program: Program;
  /** The folder for Unix sockets, as commands see it. */
  sockets: string;
  isSandboxed: boolean;
}

/** The usual image of a service. */
export interface ImageStart {
  /** On Docker Hub. */
  name: string;
  args: string[];
  env: Record<string, string>;
  /** For the commands that use it. */
  clientEnv?: Record<string, string>;
  /** Whether it first runs a server of its own to set the data up. */
  setsUp: boolean;
}

/** How one kind of server is found, started and reached. */
export interface Server {
  title: string;
  /** The names of its images, without registry, owner or tag. */
  images: string[];
  /** The names of its program, on PATH. */
  programs: string[];
  /** Globs of its program, where systems keep it off PATH. */
  places: string[];
  clients: string[];
  /** conda-forge's packages. The first is the server. */
  packages: string[];
  /** Installed if no version is preferred, and this machine has none. */
  usualVersion: string;
  /** The part of a version that tells one release from another. By default, two numbers. */
  releaseOf?(version: string): string;
  /** Places a version on a line, on which near ones behave alike. */
  positionOf?(version: string): number | undefined;
  /** Where clients look for its Unix socket. */
  socketFolders: string[];
  /** A script that fills an empty data/. Its result is kept, for as long as the script is the same. */
  initialize?(instance: Instance): string;
  /** A script that ends by replacing itself with the server. */
  start(instance: Instance): string;
  /** Ends it at once, where a kill would leave something behind. */
  stopSignal?: string;
  /** What its log holds once it takes connections. */
  ready(service: ServiceSpec): RegExp;
  /** A guest program and its arguments, to run once it is ready. */
  afterStart?(service: ServiceSpec): string[] | undefined;
  clientEnv?(instance: Instance): Record<string, string>;
  image(service: ServiceSpec): ImageStart;
}
