import { parseJsonLine } from '../../text/lines.ts';
import type { ModelCall, PieceFilter, TranscriptEvent } from '../agent.ts';
import { remainderOf, shareOut } from '../calls.ts';
import { type Stop, stopForError } from '../endings.ts';
import { readServerNames } from '../mcp-tools.ts';
import { statusIn } from '../retries.ts';
import { lastOfEach, readSessionLines } from '../session-files.ts';
import { StreamReader } from '../stream-reader.ts';

/**
 * How the CLI words a reply that arrived whole and was of no use. That is the model's doing, unlike
 * a reply that is empty or breaks off.
 */
const BAD_REPLIES: [Stop, RegExp][] = [
  ['unusable-reply', /malformed function call|unexpected tool call|no final response/i],
  ['output-limit', /exceeded the token limit/i],
  ['refusal', /response was blocked/i],
  ['loop', /^Loop detected/],
];

/** Only its log tells of retries. The cause may take several lines, and this is in the last. */
const RETRY =
  /^(?:Attempt \d+ failed:? ?)?(.*?)\. Retrying (?:with backoff|after (\d+)ms)\.\.\.(.*)/;

/** It lies in a folder that is named after the main session. */
const SUBAGENT_FILE = /\/chats\/[^/]+\//;

type Line =
  | { type: 'message'; role: string; content: string }
  | { type: 'tool_use'; tool_name: string; parameters: { name?: string } }
  | { type: 'tool_result'; output?: string; error?: { message: string } }
  | { type: 'error'; severity?: string; message: string }
  | Result;

interface Result {
  type: 'result';
  status: string;
  error?: { type: string; message: string };
  stats?: Stats & { models?: Record<string, Stats> };
}

interface Stats {
  total_tokens: number;
  input_tokens: number;
  cached: number;
}

interface Tokens {
  input: number;
  cached: number;
  total: number;
}

interface SessionMessage {
  id?: string;
  model?: string;
  tokens?: Tokens;
}

interface Piece {
  delta?: boolean;
  content?: string;
}

const LONGEST_MESSAGE = 2 ** 21;

/** Gemini gives a message only in pieces, so they are joined into one line. */
class PieceJoiner implements PieceFilter {
  private joined: Required<Piece> | undefined;

  add(line: string): string[] {
    const piece = parseJsonLine<Piece>(line);
    if (!piece?.delta || typeof piece.content !== 'string') return [...this.end(), line];
    const content = (this.joined?.content ?? '') + piece.content;
    this.joined = { ...piece, delta: false, content };
    return content.length > LONGEST_MESSAGE ? this.end() : [];
  }

  end(): string[] {
    const { joined } = this;
    this.joined = undefined;
    return joined ? [JSON.stringify(joined)] : [];
  }
}

export class GeminiReader extends StreamReader<Line> {
  readonly pieces = new PieceJoiner();
  /** The result's, for each model that replied. */
  private totals: ModelCall[] = [];
  /** The result repeats neither. */
  private lastError: string | undefined;
  private badReply: Stop | undefined;

  constructor(
    private readonly sessions: string,
    private readonly io: string,
  ) {
    super();
  }

  /**
   * The session files have the calls of the agent and its subagents, under the model that was asked
   * for. Only the result has those of its helpers, and names the models that replied.
   */
  override calls(): ModelCall[] {
    const recorded = [...this.readRecordedCalls(false), ...this.readRecordedCalls(true)];
    if (this.totals.length === 0) return recorded;
    return shareOut(recorded, this.totals).flatMap(({ total, calls }) => [
      ...calls.map((call) => ({ ...call, model: total.model ?? call.model })),
      ...remainderOf({ ...total, aside: recorded.length > 0 }, calls),
    ]);
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'message')
      return line.role === 'assistant' ? [{ type: 'message', text: line.content }] : [];
    if (line.type === 'tool_use') return [this.toolEvent(line.tool_name, line.parameters)];
    if (line.type === 'tool_result')
      return [{ type: 'output', text: line.output ?? line.error?.message ?? '' }];
    if (line.type === 'result') return this.conclude(line);
    if (line.type !== 'error') return [];
    this.badReply = BAD_REPLIES.find(([, words]) => words.test(line.message))?.[0];
    if (line.severity !== 'warning') this.lastError = line.message;
    return [{ type: 'error', text: line.message }];
  }

  protected override takeText(text: string): TranscriptEvent[] {
    const [match, cause = '', delay, details = ''] = text.match(RETRY) ?? [];
    if (!match) return super.takeText(text);
    // It gives a delay only after a rate limit.
    if (delay) return this.noteRetry({ cause, status: 429, delayMs: Number(delay) });
    return this.noteRetry({ cause: details.trim() || cause, status: statusIn(cause) });
  }

  private readRecordedCalls(aside: boolean): ModelCall[] {
    const takesFile = (path: string): boolean => SUBAGENT_FILE.test(path) === aside;
    const messages = readSessionLines<SessionMessage>(this.sessions, '"tokens"', takesFile);
    const counted = messages.filter(({ tokens }) => tokens?.total);
    return lastOfEach(counted, ({ id }) => id).flatMap(({ model, tokens }) =>
      tokens ? [{ ...callOf(model, tokens), aside }] : [],
    );
  }

  private toolEvent(name: string, parameters: { name?: string }): TranscriptEvent {
    const servers = name.startsWith('mcp_') ? readServerNames(this.io) : [];
    const server = servers.find((one) => name.startsWith(`mcp_${one.replace(/^mcp_/, '')}_`));
    const skill = name === 'activate_skill' ? parameters.name : undefined;
    const text = JSON.stringify(parameters);
    return { type: 'tool', name, text, ...(server && { server }), ...(skill && { skill }) };
  }

  private conclude({ status, error, stats }: Result): TranscriptEvent[] {
    this.totals = totalsOf(stats);
    if (error?.type === 'FatalTurnLimitedError') return this.stop('turn-limit');
    if (error) return this.stop(stopForError(error.message), error.message);
    if (this.badReply) return this.stop(this.badReply);
    return status === 'success' ? this.stop('done') : this.stop('fault', this.lastError ?? status);
  }
}

function totalsOf(stats: Result['stats']): ModelCall[] {
  const models: [string | undefined, Stats | undefined][] = stats?.models
    ? Object.entries(stats.models)
    : [[undefined, stats]];
  return models.flatMap(([model, used]) => {
    if (!used?.total_tokens) return [];
    const { input_tokens: input, cached, total_tokens: total } = used;
    return [callOf(model, { input, cached, total })];
  });
}

/** Its own count of output leaves thinking out, which is billed as output. */
function callOf(model: string | undefined, { input, cached, total }: Tokens): ModelCall {
  return { model, input: input - cached, read: cached, write: 0, output: total - input };
}
