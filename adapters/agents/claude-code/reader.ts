import type { ModelCall, PieceFilter, TranscriptEvent, Usage } from '../agent.ts';
import { sumOfCalls } from '../calls.ts';
import { lastOfEach, readSessionLines } from '../session-files.ts';
import { StreamReader } from '../stream-reader.ts';

interface CallUsage {
  input_tokens: number;
  cache_read_input_tokens: number;
  cache_creation_input_tokens: number;
  output_tokens: number;
}

interface Message {
  id?: string;
  usage?: CallUsage;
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
  input?: object;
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
    }
  | {
      type: 'result';
      subtype: string;
      is_error: boolean;
      result?: string;
      total_cost_usd: number;
      modelUsage: Record<string, ModelUsage>;
    };

/** Inside a string its quotes would be escaped, so this matches only the event itself. */
const PIECE = '"type":"content_block_delta"';

export class ClaudeReader extends StreamReader<Line> {
  /** The whole message follows its pieces. */
  readonly pieces: PieceFilter = {
    add: (line) => (line.includes(PIECE) ? [] : [line]),
    end: () => [],
  };
  /** Counted as they stream, for a run that is killed before its result. */
  private readonly streamed: Message[] = [];
  private final: Usage | undefined;

  constructor(private readonly sessions: string) {
    super();
  }

  /** A subagent's calls are not streamed. Until the result, only its session file has them. */
  override usage(): Usage | undefined {
    if (this.final) return this.final;
    const lines = readSessionLines<{ message?: Message }>(this.sessions, '"output_tokens"');
    const recorded = lines.flatMap(({ message }) => message ?? []);
    const calls = lastOfEach([...recorded, ...this.streamed], ({ id }) => id)
      .flatMap(({ usage }) => (usage ? [callOf(usage)] : []))
      .filter(({ input, read, write }) => input || read || write);
    return calls.length > 0 ? sumOfCalls(calls, null) : undefined;
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'result') return this.conclude(line);
    if (line.type === 'system' && line.subtype === 'api_retry') {
      const { error: cause, error_status: status, retry_delay_ms: delayMs } = line;
      return this.noteRetry({ cause, status: status ?? undefined, delayMs });
    }
    if (line.type === 'stream_event') this.count(line.event);
    if (line.type !== 'assistant' && line.type !== 'user') return [];
    // An API error arrives as a message of the model "<synthetic>".
    return line.message.model === '<synthetic>' ? [] : line.message.content.flatMap(eventsOf);
  }

  private count({ type, message, usage }: Extract<Line, { type: 'stream_event' }>['event']): void {
    if (type === 'message_start') this.endWait();
    if (type === 'message_start' && message?.usage)
      this.streamed.push({ id: message.id, usage: { ...message.usage, output_tokens: 0 } });
    const current = this.streamed.at(-1)?.usage;
    if (type === 'message_delta' && current && usage) current.output_tokens = usage.output_tokens;
  }

  /** `modelUsage` has every call, while `usage` lacks the last after a budget stop. */
  private conclude(result: Extract<Line, { type: 'result' }>): TranscriptEvent[] {
    const models = Object.values(result.modelUsage ?? {});
    const calls = models.map((one) => ({
      input: one.inputTokens,
      output: one.outputTokens,
      read: one.cacheReadInputTokens,
      write: one.cacheCreationInputTokens,
    }));
    const isGuessed = models.some(({ costBasis }) => costBasis === 'unknown');
    if (models.length > 0) this.final = sumOfCalls(calls, isGuessed ? null : result.total_cost_usd);
    if (result.subtype === 'error_max_budget_usd')
      this.outcome = { kind: 'budget', reason: 'reached its cap' };
    else if (result.subtype === 'error_max_turns') this.finish('reached its limit of turns');
    else return result.is_error ? this.fail(result.result ?? result.subtype) : this.finish();
    return [];
  }
}

function callOf(usage: CallUsage): ModelCall {
  return {
    input: usage.input_tokens,
    read: usage.cache_read_input_tokens,
    write: usage.cache_creation_input_tokens,
    output: usage.output_tokens,
  };
}

function eventsOf({ type, text = '', name = '', input, content = '' }: Block): TranscriptEvent[] {
  if (type === 'text') return [{ type: 'message', text }];
  if (type === 'tool_use') return [{ type: 'tool', name, text: JSON.stringify(input) }];
  if (type !== 'tool_result') return [];
  return [
    {
      type: 'output',
      text: typeof content === 'string' ? content : content.map((part) => part.text).join('\n'),
    },
  ];
}
