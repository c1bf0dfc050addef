import type { Exit } from '../process.ts';
import type { Command, Places } from '../sandbox/workspace.ts';

/** Tokens in one convention, whatever the provider's: input includes cache reads and writes, output includes reasoning. */
export interface Usage {
  input_tokens: number | null;
  cached_input_tokens: number;
  cache_write_tokens: number;
  output_tokens: number | null;
  /** As the agent reported it. */
  cost_usd: number | null;
}

/** One step of a transcript, in the form that all agents share. */
export type TranscriptEvent =
  | { type: 'message' | 'output' | 'error'; text: string }
  | { type: 'tool'; name: string; text: string }
  | { type: 'usage'; usage: Usage };

/** Why a run ended. `blocked` is before the model said anything, and `interrupted` after. */
export interface Ending {
  kind: 'finished' | 'timeout' | 'budget' | 'blocked' | 'interrupted';
  reason: string;
}

/** What a candidate sets. */
export interface AgentSettings {
  model?: string;
  effort?: string;
  profile?: string;
  command?: string;
  baseUrl?: string;
  maxCostUsd?: number;
}

/** One drive, as the agent's adapter sees it. */
export interface Job extends AgentSettings {
  prompt: string;
  /** The workspace's folders on this machine, and as the agent finds them. */
  host: Places;
  inside: Places;
  /** Runs the agent, confined and recorded. */
  run(command: Pick<Command, 'script' | 'env' | 'input' | 'mounts' | 'onOutput'>): Promise<Exit>;
}

/** Follows one run's stream. It must work from the stored stream too, after a crash. */
export interface Reader {
  /** Takes whole lines of output. */
  read(lines: string, stream: 'stdout' | 'stderr'): TranscriptEvent[];
  /** What has been used so far. */
  usage(): Usage | undefined;
  /** For a run that ended by itself. */
  ending(exit: Exit, changedFiles: boolean): Ending;
}

export interface Agent {
  name: string;
  drive(job: Job): Promise<Exit>;
  reader(host: Places): Reader;
}
