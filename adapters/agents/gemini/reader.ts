import { parseJsonLine } from '../../text/lines.ts';
import type { ModelCall, PieceFilter, TranscriptEvent } from '../agent.ts';
import { remainderOf } from '../calls.ts';
import { statusIn } from '../retries.ts';
import { lastOfEach, readSessionLines } from '../session-files.ts';
import { StreamReader } from '../stream-reader.ts';

/**
 * How the CLI words a reply that arrived whole and was of no use. That is the model's doing, unlike
 * a reply that is empty or breaks off.
 */
const BAD_REPLY =
  /malformed function call|unexpected tool call|token limit|no final response|response was blocked/i;

/** Only its log tells of retries. The cause may take several lines, and this is in the last. */
const RETRY =
  /^(?:Attempt \d+ failed:? ?)?(.*?)\. Retrying (?:with backoff|after (\d+)ms)\.\.\.(.*)/;

type Line =
  | { type: 'message'; role: string; content: string }
  | { type: 'tool_use'; tool_name: string; parameters: object }
  | { type: 'tool_result'; output?: string }
  | { type: 'error'; severity?: string; message: string }
  | Result;

interface Result {
  type: 'result';
  status: string;
  error?: { type: string; message: string };
  stats?: Stats;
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
  private readonly results: ModelCall[] = [];
  /** The result does not repeat it. */
  private lastError: string | undefined;

  constructor(private readonly sessions: string) {
    super();
  }

  /** The stream has a count only at its end. Until then, the session files have each call's. */
  override calls(): ModelCall[] {
    const messages = readSessionLines<{ id?: string; tokens?: Tokens }>(this.sessions, '"tokens"');
    const counted = messages.filter(({ tokens }) => tokens?.total);
    const recorded = lastOfEach(counted, ({ id }) => id).flatMap(({ tokens }) => tokens ?? []);
    const calls = recorded.map(callOf);
    return [...calls, ...this.results.flatMap((total) => remainderOf(total, calls))];
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'message')
      return line.role === 'assistant' ? [{ type: 'message', text: line.content }] : [];
    if (line.type === 'tool_use') {
      return [{ type: 'tool', name: line.tool_name, text: JSON.stringify(line.parameters) }];
    }
    if (line.type === 'tool_result') return [{ type: 'output', text: line.output ?? '' }];
    if (line.type === 'result') return this.conclude(line);
    if (line.type !== 'error') return [];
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

  private conclude({ status, error, stats }: Result): TranscriptEvent[] {
    if (stats?.total_tokens) {
      const { input_tokens: input, cached, total_tokens: total } = stats;
      this.results.push(callOf({ input, cached, total }));
    }
    if (status === 'success') return this.finish();
    if (error?.type === 'FatalTurnLimitedError') return this.finish('reached its limit of turns');
    const reason = error?.message ?? this.lastError ?? status;
    if (error || !BAD_REPLY.test(reason)) return this.fail(reason);
    this.spoke = true;
    return this.finish(reason);
  }
}

/** Its own count of output leaves thinking out, which is billed as output. */
function callOf({ input, cached, total }: Tokens): ModelCall {
  return { input: input - cached, read: cached, write: 0, output: total - input };
}
