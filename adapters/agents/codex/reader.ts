import type { ModelCall, TranscriptEvent } from '../agent.ts';
import { remainderOf } from '../calls.ts';
import { statusIn } from '../retries.ts';
import { lastOfEach, readSessionLines } from '../session-files.ts';
import { StreamReader } from '../stream-reader.ts';

const RETRY = /^Reconnecting\.\.\. \d+\/\d+ \((.*)\)$/s;
const LOGGED_RETRY = /event\.name="codex\.retry".* retry\.delay_ms=(\d+)/;

interface Tokens {
  input_tokens: number;
  cached_input_tokens?: number;
  cache_write_input_tokens?: number;
  output_tokens: number;
}

interface UsageRecord {
  payload?: { response_id?: string; usage?: Tokens };
}

interface Item {
  type: string;
  text?: string;
  message?: string;
  command?: string;
  aggregated_output?: string;
}

type Line =
  | { type: 'item.started' | 'item.completed'; item: Item }
  | { type: 'turn.completed'; usage: Tokens }
  | { type: 'turn.failed'; error: { message: string } }
  | { type: 'error'; message: string };

export class CodexReader extends StreamReader<Line> {
  private final: Tokens | undefined;
  /** A subscription tries a WebSocket some times, and then HTTPS. Many proxies refuse the first. */
  private isOnWebSocket = false;

  constructor(private readonly sessions: string) {
    super();
  }

  /**
   * The stream's count leaves subagents out, and a run that fails or is killed has none. The session
   * files have each call's.
   */
  override calls(): ModelCall[] {
    const recorded = this.readRecordedCalls();
    return [...recorded, ...(this.final ? remainderOf(callOf(this.final), recorded) : [])];
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'turn.failed') return this.fail(line.error.message);
    if (line.type === 'error') return this.takeError(line.message);
    if (line.type === 'turn.completed') {
      this.final = line.usage;
      return this.finish();
    }
    if (line.type === 'item.completed' && line.item.message?.startsWith('Falling back'))
      this.isOnWebSocket = false;
    if (line.type === 'item.completed') return eventsOf(line.item);
    const command = line.type === 'item.started' ? line.item.command : undefined;
    return command ? [{ type: 'tool', name: 'shell', text: command }] : [];
  }

  /** The log gives no cause. If the stream has one, it comes in a line of its own. */
  protected override takeText(text: string): TranscriptEvent[] {
    if (text.includes('failed to connect to Responses WebSocket')) this.isOnWebSocket = true;
    const delay = text.match(LOGGED_RETRY)?.[1];
    if (delay === undefined) return super.takeText(text);
    this.noteRetry({ cause: 'a server error or a lost connection', delayMs: Number(delay) });
    return [];
  }

  private takeError(message: string): TranscriptEvent[] {
    const cause = message.match(RETRY)?.[1];
    if (cause === undefined) return [{ type: 'error', text: message }];
    return this.noteRetry({ cause, status: statusIn(cause), hasFallback: this.isOnWebSocket });
  }

  private readRecordedCalls(): ModelCall[] {
    const records = readSessionLines<UsageRecord>(this.sessions, '"token_usage_record"');
    return lastOfEach(records, ({ payload }) => payload?.response_id)
      .flatMap(({ payload }) => payload?.usage ?? [])
      .map(callOf);
  }
}

function callOf(tokens: Tokens): ModelCall {
  const { cached_input_tokens: read = 0, cache_write_input_tokens: write = 0 } = tokens;
  return { input: tokens.input_tokens - read - write, read, write, output: tokens.output_tokens };
}

function eventsOf(item: Item): TranscriptEvent[] {
  if (item.type === 'agent_message' || item.type === 'reasoning')
    return [{ type: 'message', text: item.text ?? '' }];
  if (item.type === 'command_execution')
    return [{ type: 'output', text: item.aggregated_output ?? '' }];
  if (item.type === 'error') return [{ type: 'error', text: item.message ?? '' }];
  return [{ type: 'tool', name: item.type, text: JSON.stringify(item) }];
}
