export const DEFAULT_TEST_TIMEOUT_MS = 600_000;

export interface ReportSpec {
  format: 'junit' | 'tap';
  path: string;
}

/** The services that bakeoff can start with no command. */
export const USUAL_PORTS = { postgres: 5432, mysql: 3306, redis: 6379, mongodb: 27017 };

export type KnownServiceName = keyof typeof USUAL_PORTS;

/** A server that the build, the tests and the agent find running. Its port tells it from the others. */
export interface ServiceSpec {
  /** A known service, unless there is a command. */
  name: string;
  port: number;
  /** A preference, such as "15" or "7.2". */
  version?: string;
  /** A name that it answers to, beside localhost. */
  host?: string;
  env: Record<string, string>;
  command?: string;
}

/**
 * How a bug's tests are installed and run. A bug inherits these from its project, and may override
 * them.
 */
export interface TestSettings {
  runner?: string;
  runnerArgs?: string;
  install?: string;
  /** A date. Dependencies that no lockfile names are resolved as of then. */
  packagesBefore?: string;
  /** Install only what the tests and the build load. */
  neededOnly?: boolean;
  /** Versions to use in place of those on PATH, such as { python: '3.8' }. */
  toolchain?: Record<string, string>;
  build?: string;
  /** Undefined if there are none. */
  services?: ServiceSpec[];
  cwd: string;
  env: Record<string, string>;
  timeoutMs: number;
  repeats: number;
  /** Globs of test files. Undefined means the usual places. */
  tests?: string[];
  protect: string[];
  suite: boolean | 'related';
  suiteCommand?: string;
  suiteReport?: ReportSpec;
}

/** A standalone oracle. `path` is relative to the manifest. */
export interface OracleFile {
  path: string;
  target: string;
  inject: 'write' | 'append';
}

export interface OracleSpec {
  fromFix: string[];
  /** Ids of tests that do not judge. Undefined if there are none. */
  leaveOut?: string[];
  file?: OracleFile;
  match?: string;
  run?: string;
  setup?: string;
  report?: ReportSpec;
}

export type TicketSource = 'manual' | 'issue' | 'changelog' | 'commit' | 'observed' | 'agent';

export const KINDS = ['fix', 'feature'] as const;

export type Kind = (typeof KINDS)[number];

export interface BugSpec {
  id: string;
  kind: Kind;
  /** "file:line", for messages. */
  where: string;
  title: string;
  ticket: string;
  /** Added to the prompt. Its own, or else the project's. */
  notes?: string;
  ticketSource: TicketSource;
  needsReview: boolean;
  reviewReason?: string;
  /** A person has accepted the ticket. */
  reviewed?: boolean;
  /** The lines of the oracle that the ticket's examples were made from, each as "path:1,2". */
  exampleFrom?: string[];
  /** Whether the oracle checks nothing but those examples. */
  exampleIsAll?: boolean;
  /** As written, in lower case: perhaps short. */
  fixSha: string;
  baselineSha?: string;
  fixSource: string[];
  oracle: OracleSpec;
  settings: TestSettings;
  auditAllow: string[];
  referenceOnly: boolean;
  link?: string;
}

export interface ProjectSpec {
  id: string;
  title: string;
  language?: string;
  repo: string;
  localOnly: boolean;
  repoEnvs: string[];
  repoSubdir?: string;
  /** Submodules and LFS files that the tests do without. */
  leaveOut: string[];
  /** Host folders that tests and agents may read, beyond the usual toolchains. */
  tools: string[];
  /** What its containers start from: an image's name, or a Dockerfile's path from the manifest. */
  image?: string;
  dockerfile?: string;
  /** For the prompt of each bug that has none of its own. */
  notes?: string;
  settings: TestSettings;
}

export interface Manifest {
  project: ProjectSpec;
  bugs: BugSpec[];
  warnings: string[];
}

/** USD for a million tokens. */
export interface Price {
  input: number;
  cached_input?: number;
  cache_write?: number;
  output: number;
}

export interface CandidateSpec {
  key: string;
  where: string;
  agent: string;
  model?: string;
  effort?: string;
  profile?: string;
  provider?: string;
  short?: string;
  /** When its model's training data ends: a day, or a month. */
  cutoff?: string;
  command?: string;
  /** The npm package that its containers get the agent from. */
  package?: string;
  /** Relative to the candidates file, as are the sources of `files`. */
  mount: string[];
  /** Workspace path → source. */
  files: Record<string, string>;
  /** Files and folders that its workspace is without. */
  removedFiles: string[];
  /** As written, with references to variables. */
  mcp?: McpServers;
  /** The file that `mcp` names, if it is a path. */
  mcpFile?: string;
  /** Variables taken from the operator's environment. */
  passEnv: string[];
  setEnv: Record<string, string>;
  baseUrl?: string;
  allowHosts: string[];
  network: 'provider' | 'open';
  shareLogin: boolean;
  metered?: boolean;
  maxCostUsd?: number;
  timeoutMs: number;
  price?: Price;
  rehearsal: boolean;
  kitsokiRoot?: string;
  stallTimeoutMs?: number;
}

/** What a recommendation goes by. None of it is in a drive's key. */
export interface DecisionSettings {
  /** What one solved bug is worth. */
  worthUsd?: number;
  /** The candidate that is in use today. */
  baseline?: string;
  bugsPerMonth?: number;
  count?: Count;
  ladders?: Ladder[];
}

/** Candidates that are tried in turn, until one leaves a patch that looks right. */
export interface Ladder {
  name: string;
  /** Two or more keys. */
  steps: string[];
}

/** Which patches count as a fix. */
export type Count = 'solved' | 'clean' | 'accepted';

export interface CandidatesFile {
  candidates: CandidateSpec[];
  decision: DecisionSettings;
  warnings: string[];
}

/** An MCP server, as the usual `mcpServers` map gives it: a program, or an address. */
export type McpServer =
  | { command: string; args?: string[]; env?: Record<string, string> }
  | { type?: 'http' | 'sse'; url: string; headers?: Record<string, string> };

export type McpServers = Record<string, McpServer>;
