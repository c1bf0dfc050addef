import type { Kind, McpServers } from '../../manifest/types.ts';
import type { Places } from '../sandbox/sandbox.ts';
import type { Command } from '../sandbox/workspace.ts';
import type { Exit } from '../system/process.ts';
import type { Login } from './login.ts';

/**
 * Tokens in one convention, whatever the provider's: input includes cache reads and writes, output
 * includes reasoning.
 */
export interface Usage {
  input_tokens: number | null;
  cached_input_tokens: number;
  cache_write_tokens: number;
  output_tokens: number | null;
  /** As the agent reported it. */
  cost_usd: number | null;
}

/** One call to a model, or the sum of its calls where an agent tells no more. */
export interface ModelCall {
  /** As the reply names it, or else as the agent asked for it. */
  model?: string;
  /** It stands for several calls, so its size says nothing of the length of their context. */
  isSum?: boolean;
  /** Outside the main conversation, as a subagent's call or one for a title is. */
  aside?: boolean;
  /** Without the cache's. */
  input: number;
  read: number;
  write: number;
  output: number;
}

/** One step of a transcript, in the form that all agents share. */
export type TranscriptEvent =
  | { type: 'message' | 'output' | 'error'; text: string }
  /** `server` is the MCP server that has the tool, and `skill` the skill that the call loads. */
  | { type: 'tool'; name: string; text: string; server?: string; skill?: string }
  | { type: 'usage'; usage: Usage };

/** Why a run ended. `blocked` is before the model said anything, and `interrupted` after. */
export interface Ending {
  kind: 'finished' | 'timeout' | 'budget' | 'blocked' | 'interrupted';
  reason: string;
}

/** What a candidate sets. */
export interface AgentSettings {
  /** The folder of the file that declares the candidate. */
  folder: string;
  model?: string;
  effort?: string;
  profile?: string;
  command?: string;
  mount?: string[];
  mcp?: McpServers;
  baseUrl?: string;
  shareLogin?: boolean;
  maxCostUsd?: number;
  kitsokiRoot?: string;
  stallTimeoutMs?: number;
}

/** What an agent must be given of this machine. */
export interface AgentNeeds {
  /** The first is the one whose version is recorded. */
  programs: string[];
  hosts: string[];
  login?: Login;
  variables?: string[];
  folders?: string[];
  /** Why it cannot run here, each with its remedy. */
  problems?: string[];
}

/** One drive, as the agent's adapter sees it. */
export interface AgentJob extends AgentSettings {
  prompt: string;
  ticket: { id: string; kind: Kind; title: string; text: string; testCommand?: string };
  /** The workspace's folders on this machine, and as the agent finds them. */
  host: Places;
  inside: Places;
  /** The variables that the agent will have. */
  env: Record<string, string | undefined>;
  /** Runs the agent, confined and recorded. */
  run(command: Pick<Command, 'script' | 'env' | 'input' | 'onOutput' | 'signal'>): Promise<Exit>;
  /** Adds to the recorded stream. */
  record(text: string): void;
}

/**
 * Keeps the pieces of a streamed message from being stored one by one, since masking cannot see a
 * secret that lies across two of them. Each call gives the lines that may be stored now.
 */
export interface PieceFilter {
  add(line: string): string[];
  end(): string[];
}

/** A request to the provider that failed, and that the agent will make again. */
export interface Retry {
  cause: string;
  /** The HTTP status. Undefined if no reply came, or the agent does not tell it. */
  status?: number;
  /** How long the agent waits first, if it tells. */
  delayMs?: number;
  /** The agent has another way to reach the provider, which it has yet to try. */
  hasFallback?: boolean;
}

/** Follows one run's stream. It must work from the stored stream too, after a crash. */
export interface Reader {
  /** For the lines of stdout. */
  readonly pieces?: PieceFilter;
  /** The same for a line of stderr: what may be stored of it. */
  filterLog?(line: string): string[];
  /** The cost that it tells is worked out from list prices, and is not what was billed. */
  readonly estimatesCost?: boolean;
  /** Takes whole lines of output. */
  read(lines: string, stream: 'stdout' | 'stderr'): TranscriptEvent[];
  /** What has been used so far. */
  usage(): Usage | undefined;
  /** The calls behind that, for an agent that tells of them. Each is priced by itself. */
  calls?(): ModelCall[];
  /** Whether it has called its model again without telling what the calls so far cost. */
  withholdsCost?(): boolean;
  /** For a run that ended by itself. */
  ending(exit: Exit, changedFiles: boolean): Ending;
  /** An ending, if there is no point in waiting for the agent's own. */
  givesUp?(): Ending | undefined;
  /** The latest retry, for as long as the model has not responded since. */
  waitsFor?(): Retry | undefined;
  /** Whether the model has said anything, for an agent that can tell. */
  hasSpoken?(): boolean;
}

export interface Agent {
  name: string;
  /** The npm package of its CLI, from which a container gets it. */
  package?: string;
  /**
   * What can hold it to a cap: the tool itself, or we from the cost or tokens that it reports while
   * it runs.
   */
  metering: 'own' | 'cost' | 'tokens';
  /** It can be given MCP servers. */
  takesMcp?: boolean;
  /** It is also told the bug's id and test command, so the audit reads those too. */
  readsTicket?: boolean;
  needs(settings: AgentSettings): Promise<AgentNeeds>;
  drive(job: AgentJob): Promise<Exit & { ending?: Ending }>;
  /** Goes through the drive's steps with no model. Returns what went wrong. */
  rehearse?(job: AgentJob): Promise<string | undefined>;
  reader(host: Places): Reader;
}

/** The flag and its value, if there is a value. */
export function flag(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
