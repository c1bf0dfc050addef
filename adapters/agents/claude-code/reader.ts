import type { ModelCall, PieceFilter, TranscriptEvent } from '../agent.ts';
import { remainderOf, shareOut } from '../calls.ts';
import { type Stop, stopForError } from '../endings.ts';
import { textOfParts } from '../mcp-tools.ts';
import { lastOfEach, readSessionLines } from '../session-files.ts';
import { StreamReader } from '../stream-reader.ts';

const COUNTS = [
  'input_tokens',
  'cache_read_input_tokens',
  'cache_creation_input_tokens',
  'output_tokens',
] as const;

type CallUsage = Partial<Record<(typeof COUNTS)[number], number>>;

interface Message {
  id?: string;
  model?: string;
  usage?: CallUsage;
  aside?: boolean;
}

interface SessionLine {
  message?: Message;
  isSidechain?: boolean;
}

interface ModelUsage {
  inputTokens: number;
  cacheReadInputTokens: number;
  cacheCreationInputTokens: number;
  outputTokens: number;
  costBasis?: string;
}

interface Block {
  type: string;
  text?: string;
  name?: string;
  input?: { skill?: string };
  content?: string | Block[];
}

type Line =
  | { type: 'assistant' | 'user'; message: { model?: string; content: Block[] } }
  | {
      type: 'stream_event';
      event: { type: string; message?: Message; usage?: CallUsage };
    }
  | {
      type: 'system';
      subtype: string;
      error: string;
      error_status: number | null;
      retry_delay_ms: number;
      mcp_servers?: { name: string }[];
    }
  | Result;

interface Result {
  type: 'result';
  subtype: string;
  is_error: boolean;
  result?: string;
  stop_reason?: string;
  terminal_reason?: string;
  api_error?: string;
  total_cost_usd: number;
  modelUsage?: Record<string, ModelUsage>;
}

/** A result tells why it ended in one of four fields. */
const STOPS: Record<string, Stop> = {
  error_max_budget_usd: 'cost-cap',
  error_max_turns: 'turn-limit',
  refusal: 'refusal',
  max_output_tokens: 'output-limit',
  prompt_too_long: 'context-overflow',
  blocking_limit: 'context-overflow',
  rapid_refill_breaker: 'context-overflow',
  malformed_tool_use_exhausted: 'unusable-reply',
};

/** Inside a string its quotes would be escaped, so this matches only the event itself. */
const PIECE = '"type":"content_block_delta"';

export class ClaudeReader extends StreamReader<Line> {
  readonly estimatesCost = true;
  /** The whole message follows its pieces. */
  readonly pieces: PieceFilter = {
    add: (line) => (line.includes(PIECE) ? [] : [line]),
    end: () => [],
  };
  /** Counted as they stream, for a run that is killed before its result. */
  private readonly streamed: Message[] = [];
  /** The result's, for each model that was asked for. */
  private totals: ModelCall[] = [];
  private servers: string[] = [];

  constructor(private readonly sessions: string) {
    super();
  }

  /**
   * A subagent's calls are not streamed, but are in its session file. A helper's, such as one that
   * shortens the context, are only in the result's totals.
   */
  override calls(): ModelCall[] {
    const lines = readSessionLines<SessionLine>(this.sessions, '"output_tokens"');
    const recorded = lines.map(({ message, isSidechain }) => ({ ...message, aside: isSidechain }));
    const known = lastOfEach([...recorded, ...this.streamed], ({ id }) => id)
      .map(callOf)
      .filter(({ input, read, write }) => input || read || write);
    const rest = shareOut(known, this.totals).flatMap(({ total, calls }) =>
      remainderOf(total, calls),
    );
    return [...known, ...rest.map((call) => ({ ...call, aside: known.length > 0 }))];
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'result') return this.conclude(line);
    if (line.type === 'system' && line.subtype === 'api_retry') {
      const { error: cause, error_status: status, retry_delay_ms: delayMs } = line;
      return this.noteRetry({ cause, status: status ?? undefined, delayMs });
    }
    if (line.type === 'system' && line.mcp_servers)
      this.servers = line.mcp_servers.map(({ name }) => name);
    if (line.type === 'stream_event') this.count(line.event);
    if (line.type !== 'assistant' && line.type !== 'user') return [];
    // An API error arrives as a message of the model "<synthetic>".
    if (line.message.model === '<synthetic>') return [];
    return line.message.content.flatMap((block) => eventsOf(block, line.type, this.servers));
  }

  private count({ type, message, usage }: Extract<Line, { type: 'stream_event' }>['event']): void {
    if (type === 'message_start') this.endWait();
    if (type === 'message_start' && message?.usage)
      this.streamed.push({ ...message, usage: { ...message.usage, output_tokens: 0 } });
    const current = this.streamed.at(-1)?.usage;
    if (type !== 'message_delta' || !current || !usage) return;
    // Some gateways count the input only here.
    for (const count of COUNTS) current[count] = usage[count] || current[count];
  }

  /** `modelUsage` has every call, while `usage` lacks the last after a budget stop. */
  private conclude(result: Result): TranscriptEvent[] {
    const models = Object.entries(result.modelUsage ?? {});
    this.totals = models.map(([model, used]) => ({
      model,
      input: used.inputTokens,
      output: used.outputTokens,
      read: used.cacheReadInputTokens,
      write: used.cacheCreationInputTokens,
    }));
    const isPriced = models.every(([, { costBasis }]) => costBasis !== 'unknown');
    this.cost = models.length > 0 && isPriced ? result.total_cost_usd : null;
    if (!result.is_error) return this.stop(stopOf(result) ?? 'done');
    const detail = result.result ?? result.subtype;
    return this.stop(stopOf(result) ?? stopForError(detail), detail);
  }
}

function stopOf({ subtype, stop_reason, terminal_reason, api_error }: Result): Stop | undefined {
  const signs = [subtype, terminal_reason, api_error, stop_reason];
  return signs.map((sign) => STOPS[sign ?? '']).find(Boolean);
}

function callOf({ model, aside, usage = {} }: Message): ModelCall {
  return {
    model,
    aside,
    input: usage.input_tokens ?? 0,
    read: usage.cache_read_input_tokens ?? 0,
    write: usage.cache_creation_input_tokens ?? 0,
    output: usage.output_tokens ?? 0,
  };
}

function eventsOf(block: Block, from: string, servers: string[]): TranscriptEvent[] {
  const { type, text = '', content = '' } = block;
  // What the CLI adds, such as a skill's text, comes as the user's.
  if (type === 'text') return [{ type: from === 'user' ? 'output' : 'message', text }];
  if (type === 'tool_use') return [toolEventOf(block, servers)];
  if (type !== 'tool_result') return [];
  return [{ type: 'output', text: typeof content === 'string' ? content : textOfParts(content) }];
}

function toolEventOf({ name = '', input }: Block, servers: string[]): TranscriptEvent {
  const server = servers.find((one) => name.startsWith(`mcp__${one.replace(/[^\w-]/g, '_')}__`));
  const skill = name === 'Skill' ? input?.skill : undefined;
  const text = JSON.stringify(input);
  return { type: 'tool', name, text, ...(server && { server }), ...(skill && { skill }) };
}
