import type { Ending, ModelCall, TranscriptEvent } from '../agent.ts';
import { remainderOf } from '../calls.ts';
import { endingOf, stopForError } from '../endings.ts';
import { textOfParts } from '../mcp-tools.ts';
import { statusIn } from '../retries.ts';
import { lastOfEach, readSessionLines } from '../session-files.ts';
import { StreamReader } from '../stream-reader.ts';
import { filterReplyLog, type LoggedReply, loggedReply } from './reply-log.ts';

const RETRY = /^Reconnecting\.\.\. (\d+)\/\d+ \((.*)\)$/s;
const REROUTE = /^model rerouted: (\S+) -> (\S+)/;
const LOGGED_RETRY = /event\.name="codex\.retry".* retry\.delay_ms=(\d+)/;

/** Codex would ask again for minutes after a filtered reply. */
const MOST_FILTERED_REPLIES = 3;

interface Tokens {
  input_tokens: number;
  cached_input_tokens?: number;
  cache_write_input_tokens?: number;
  output_tokens: number;
}

interface UsageRecord {
  payload?: {
    thread_id?: string;
    session_id?: string;
    response_id?: string;
    model?: string;
    usage?: Tokens;
  };
}

interface Item {
  type: string;
  text?: string;
  message?: string;
  command?: string;
  aggregated_output?: string;
  server?: string;
  tool?: string;
  arguments?: unknown;
  result?: { content?: { text?: string }[] } | null;
  error?: { message: string } | null;
}

type Line =
  | { type: 'item.started' | 'item.completed'; item: Item }
  | { type: 'turn.completed'; usage: Tokens }
  | { type: 'turn.failed'; error: { message: string } }
  | { type: 'error'; message: string };

export class CodexReader extends StreamReader<Line> {
  readonly filterLog = filterReplyLog;
  private final: Tokens | undefined;
  /** By id. */
  private readonly replies = new Map<string | undefined, LoggedReply>();
  /** The model that OpenAI's header names, by the one that was asked for. */
  private readonly reroutes = new Map<string | undefined, string | undefined>();
  private filteredReplies = 0;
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
    const known = this.readKnownCalls();
    return [...known, ...(this.final ? remainderOf(callOf(this.final), known) : [])];
  }

  override givesUp(): Ending | undefined {
    return this.filteredReplies >= MOST_FILTERED_REPLIES ? endingOf('refusal') : super.givesUp();
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'turn.failed')
      return this.stop(stopForError(line.error.message), line.error.message);
    if (line.type === 'error') return this.takeError(line.message);
    if (line.type === 'turn.completed') {
      this.final = line.usage;
      return this.stop('done');
    }
    if (line.type === 'item.started') return eventsAtStart(line.item);
    if (line.type !== 'item.completed') return [];
    this.takeNotice(line.item.message);
    return eventsAtEnd(line.item);
  }

  /** The log gives no cause. If the stream has one, it comes in a line of its own. */
  protected override takeText(text: string): TranscriptEvent[] {
    const reply = loggedReply(text);
    if (reply?.id) this.replies.set(reply.id, reply);
    if (reply) return [];
    if (text.includes('failed to connect to Responses WebSocket')) this.isOnWebSocket = true;
    const delay = text.match(LOGGED_RETRY)?.[1];
    if (delay === undefined) return super.takeText(text);
    this.noteRetry({ cause: 'a server error or a lost connection', delayMs: Number(delay) });
    return [];
  }

  private takeNotice(message = ''): void {
    if (message.startsWith('Falling back')) this.isOnWebSocket = false;
    const [, asked, served] = message.match(REROUTE) ?? [];
    if (asked) this.reroutes.set(asked, served);
  }

  private takeError(message: string): TranscriptEvent[] {
    const [, tries, cause] = message.match(RETRY) ?? [];
    if (cause === undefined) return [{ type: 'error', text: message }];
    if (stopForError(cause) !== 'refusal')
      return this.noteRetry({ cause, status: statusIn(cause), hasFallback: this.isOnWebSocket });
    this.filteredReplies = Number(tries);
    this.spoke = true;
    return [{ type: 'error', text: message }];
  }

  /** A record names the model that was asked for. A filtered reply has none, but is paid for. */
  private readKnownCalls(): ModelCall[] {
    const lines = readSessionLines<UsageRecord>(this.sessions, '"token_usage_record"');
    const logged = [...this.replies.values()].flatMap(recordOf);
    const records = lastOfEach([...logged, ...lines], ({ payload }) => payload?.response_id);
    return records.flatMap(({ payload }) => {
      const { response_id: id, model: asked, usage } = payload ?? {};
      const model = this.reroutes.get(asked) ?? this.replies.get(id)?.model ?? asked;
      const aside = payload?.thread_id !== payload?.session_id;
      return usage ? [{ model, aside, ...callOf(usage) }] : [];
    });
  }
}

function recordOf({ id, usage }: LoggedReply): UsageRecord[] {
  if (!usage) return [];
  const cached = usage.input_tokens_details?.cached_tokens;
  return [{ payload: { response_id: id, usage: { ...usage, cached_input_tokens: cached } } }];
}

function callOf(tokens: Tokens): ModelCall {
  const { cached_input_tokens: read = 0, cache_write_input_tokens: write = 0 } = tokens;
  return { input: tokens.input_tokens - read - write, read, write, output: tokens.output_tokens };
}

function eventsAtStart({ command, server, tool = '', arguments: input }: Item): TranscriptEvent[] {
  if (server) return [{ type: 'tool', name: tool, text: JSON.stringify(input ?? {}), server }];
  return command ? [{ type: 'tool', name: 'shell', text: command }] : [];
}

function eventsAtEnd(item: Item): TranscriptEvent[] {
  if (item.type === 'mcp_tool_call')
    return [
      { type: 'output', text: item.error?.message ?? textOfParts(item.result?.content ?? []) },
    ];
  if (item.type === 'agent_message' || item.type === 'reasoning')
    return [{ type: 'message', text: item.text ?? '' }];
  if (item.type === 'command_execution')
    return [{ type: 'output', text: item.aggregated_output ?? '' }];
  if (item.type === 'error') return [{ type: 'error', text: item.message ?? '' }];
  return [{ type: 'tool', name: item.type, text: JSON.stringify(item) }];
}
