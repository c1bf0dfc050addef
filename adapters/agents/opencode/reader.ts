import type { Exit } from '../../system/process.ts';
import type { Ending, ModelCall, Retry, TranscriptEvent } from '../agent.ts';
import { type Stop, stopForError } from '../endings.ts';
import { StreamReader } from '../stream-reader.ts';

interface Step {
  sessionID?: string;
  reason?: string;
  cost: number;
  tokens: {
    input: number;
    output: number;
    reasoning: number;
    cache: { read: number; write: number };
  };
}

interface ToolUse {
  tool: string;
  state: {
    /** Version 1 gives a skill by its name, and 2 by its id. */
    input: { name?: string; id?: string };
    output?: string;
    error?: string;
    /** Version 2 calls MCP tools from a script, and lists them here as SERVER.TOOL. */
    metadata?: { metadata?: { toolCalls?: { tool: string }[] } };
  };
}

/** Version 1 gives a name and data, and 2 a type and a message. */
interface Failure {
  name?: string;
  data?: { message?: string };
  type?: string;
  message?: string;
}

/** `aside`, and the last three, are from our plugins. */
type Line =
  | { type: 'text'; part: { text: string } }
  | { type: 'tool_use'; part: ToolUse }
  | { type: 'step_start' }
  | { type: 'step_finish'; part: Step; aside?: boolean }
  | { type: 'error'; error: Failure }
  | ({ type: 'retry' } & Retry)
  | { type: 'served'; sessionID: string; model: string }
  | { type: 'servers'; names: string[] };

/** By a step's reason, or an error's name or type. */
const STOPS = new Map<string | undefined, Stop>([
  ['length', 'output-limit'],
  ['output-limit', 'output-limit'],
  ['MessageOutputLengthError', 'output-limit'],
  ['content-filter', 'refusal'],
  ['provider.content-filter', 'refusal'],
  ['ContentFilterError', 'refusal'],
  ['ContextOverflowError', 'context-overflow'],
]);

export class OpencodeReader extends StreamReader<Line> {
  readonly estimatesCost = true;
  private readonly steps: (Step & Pick<ModelCall, 'model' | 'aside'>)[] = [];
  /** The model that last answered, by session. */
  private readonly served = new Map<string | undefined, string>();
  private readonly servers: string[] = [];

  /** Version 2 names the model on another stream, so a first step may be read before it. */
  override calls(): ModelCall[] {
    return this.steps.map(({ tokens, model, sessionID, aside }) => ({
      ...tokens.cache,
      model: model ?? this.served.get(sessionID),
      aside,
      input: tokens.input,
      output: tokens.output + tokens.reasoning,
    }));
  }

  /** It has no final event. */
  override ending(exit: Exit, changedFiles: boolean): Ending {
    const last = this.steps.findLast(({ aside }) => !aside);
    if (exit.code === 0 && !this.outcome) this.stop(STOPS.get(last?.reason) ?? 'done');
    return super.ending(exit, changedFiles);
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'error') return this.takeFailure(line.error);
    if (line.type === 'text') return [{ type: 'message', text: line.part.text }];
    if (line.type === 'tool_use') return this.takeTool(line.part);
    if (line.type === 'retry') {
      const { cause, status, delayMs } = line;
      return this.noteRetry({ cause, status, delayMs });
    }
    if (line.type === 'served') this.served.set(line.sessionID, line.model);
    if (line.type === 'servers') this.servers.push(...line.names);
    if (line.type === 'step_start' || line.type === 'step_finish') this.endWait();
    if (line.type === 'step_finish') this.takeStep(line.part, line.aside);
    return [];
  }

  /** It gives a cost of 0 for a model whose price it does not know. */
  private takeStep(step: Step, aside: boolean | undefined): void {
    this.steps.push({ ...step, aside, model: this.served.get(step.sessionID) });
    if (step.cost > 0) this.cost = (this.cost ?? 0) + step.cost;
  }

  private takeFailure({ name, data, type = name, message }: Failure): TranscriptEvent[] {
    const detail = data?.message ?? message ?? type ?? '';
    return this.stop(STOPS.get(type) ?? stopForError(detail), detail);
  }

  private takeTool({ tool: name, state }: ToolUse): TranscriptEvent[] {
    const { input, output = '', error, metadata } = state;
    const skill = name === 'skill' && { skill: input.name ?? input.id };
    const scripted = metadata?.metadata?.toolCalls ?? [];
    return [
      { ...this.callOf(name, JSON.stringify(input)), ...skill },
      ...scripted.map(({ tool }) => this.callOf(tool, '')),
      error ? { type: 'error', text: error } : { type: 'output', text: output },
    ];
  }

  private callOf(name: string, text: string): TranscriptEvent {
    const plain = (word: string): string => word.replace(/[^\w-]/g, '_');
    const [server] = this.servers
      .filter((one) => plain(name).startsWith(`${plain(one)}_`))
      .sort((one, other) => other.length - one.length);
    return { type: 'tool', name, text, ...(server && { server }) };
  }
}
