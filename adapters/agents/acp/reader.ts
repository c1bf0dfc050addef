import type { ContentChunk } from '@agentclientprotocol/sdk';
import type {
  ErrorResponse,
  PromptResponse,
  SessionNotification,
  SessionUpdate,
  StopReason,
  ToolCallUpdate,
} from '@agentclientprotocol/sdk/unstable';
import { parseJsonLine } from '../../text/lines.ts';
import type { ModelCall, PieceFilter, TranscriptEvent } from '../agent.ts';
import { type Stop, stopForError } from '../endings.ts';
import { readServerNames } from '../mcp-tools.ts';
import { StreamReader } from '../stream-reader.ts';

/** A JSON-RPC message from the agent. */
interface Line {
  method?: string;
  params?: SessionNotification;
  result?: Partial<PromptResponse> | null;
  error?: ErrorResponse;
}

const STOPS: Partial<Record<StopReason, Stop>> = {
  max_tokens: 'output-limit',
  max_turn_requests: 'turn-limit',
  refusal: 'refusal',
};

const REPLIES = ['agent_message_chunk', 'agent_thought_chunk', 'tool_call'];

const LONGEST_OUTPUT = 2000;

const LONGEST_MESSAGE = 2 ** 21;

interface Piece {
  line: { params: SessionNotification };
  kind: string;
  text: string;
}

/** Joins the chunks of a message, or of a thought, into one line. */
export class ChunkJoiner implements PieceFilter {
  private joined: Piece | undefined;

  add(line: string): string[] {
    const piece = readPiece(line);
    if (!piece) return [...this.end(), line];
    const ended = piece.kind === this.joined?.kind ? [] : this.end();
    const text = (this.joined?.text ?? '') + piece.text;
    this.joined = { ...piece, text };
    return text.length > LONGEST_MESSAGE ? [...ended, ...this.end()] : ended;
  }

  end(): string[] {
    if (!this.joined) return [];
    const { line, kind, text } = this.joined;
    this.joined = undefined;
    const update = { sessionUpdate: kind, content: { type: 'text', text } };
    return [JSON.stringify({ ...line, params: { ...line.params, update } })];
  }
}

export class AcpReader extends StreamReader<Line> {
  readonly pieces = new ChunkJoiner();
  private tokens: PromptResponse['usage'];
  private hasToolResult = false;
  private hasCalledAgain = false;

  constructor(private readonly io: string) {
    super();
  }

  /** The protocol gives tokens only at the end of the turn, and names no model. */
  override calls(): ModelCall[] {
    return this.tokens ? [{ ...callOf(this.tokens), isSum: true }] : [];
  }

  withholdsCost(): boolean {
    return this.hasCalledAgain && this.cost === null;
  }

  protected take({ method, params, result, error }: Line): TranscriptEvent[] {
    if (error) return this.takeError(error);
    if (method === 'session/update' && params) return this.takeUpdate(params.update);
    if (!result?.stopReason) return [];
    this.tokens = result.usage;
    if (result.stopReason === 'cancelled')
      return this.stop('fault', 'the agent cancelled its turn');
    return this.stop(STOPS[result.stopReason] ?? 'done');
  }

  private takeError({ message, data }: ErrorResponse): TranscriptEvent[] {
    const detail = data ? `${message}: ${JSON.stringify(data)}` : message;
    return this.stop(stopForError(detail), detail);
  }

  private toolEvent(name: string, title: string): TranscriptEvent {
    const servers = name === 'other' ? readServerNames(this.io) : [];
    const server = servers.find((one) => namesServer(title, one));
    return { type: 'tool', name, text: title, ...(server && { server }) };
  }

  private takeUpdate(update: SessionUpdate): TranscriptEvent[] {
    if (this.hasToolResult && REPLIES.includes(update.sessionUpdate)) this.hasCalledAgain = true;
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        return update.content.type === 'text'
          ? [{ type: 'message', text: update.content.text }]
          : [];
      case 'agent_thought_chunk':
        this.spoke = true;
        return [];
      case 'tool_call':
        return [this.toolEvent(update.kind ?? 'other', update.title)];
      case 'tool_call_update':
        if (update.status !== 'completed' && update.status !== 'failed') return [];
        this.hasToolResult = true;
        return outputOf(update);
      case 'usage_update':
        if (update.cost?.currency === 'USD') this.cost = update.cost.amount;
        return [];
      default:
        return [];
    }
  }
}

/**
 * Agents differ on whether the input includes the cache's tokens, and the output the thoughts. What
 * the total has beyond those two tells.
 */
function callOf(tokens: NonNullable<PromptResponse['usage']>): ModelCall {
  const { totalTokens, inputTokens, outputTokens } = tokens;
  const [read, write] = [tokens.cachedReadTokens ?? 0, tokens.cachedWriteTokens ?? 0];
  const thoughts = tokens.thoughtTokens ?? 0;
  const beyond = totalTokens - inputTokens - outputTokens;
  const isCacheApart = beyond === read + write || beyond === read + write + thoughts;
  const input = isCacheApart ? inputTokens : Math.max(0, inputTokens - read - write);
  const areThoughtsApart = beyond - (isCacheApart ? read + write : 0) >= thoughts;
  return { input, read, write, output: outputTokens + (areThoughtsApart ? thoughts : 0) };
}

/** The protocol has no field for a tool's server, so each agent puts it in the title in its own way. */
function namesServer(title: string, server: string): boolean {
  const starts = [`${server}_`, `mcp__${server}__`];
  return (
    starts.some((start) => title.startsWith(start)) || title.includes(`(${server} MCP Server)`)
  );
}

function outputOf({ title, content }: ToolCallUpdate): TranscriptEvent[] {
  const texts = (content ?? []).flatMap((one) =>
    one.type === 'content' && one.content.type === 'text' ? one.content.text : [],
  );
  const text = [title ?? [], texts].flat().join('\n').slice(0, LONGEST_OUTPUT);
  return text ? [{ type: 'output', text }] : [];
}

function readPiece(text: string): Piece | undefined {
  const line = parseJsonLine<Piece['line']>(text);
  const kind = line?.params?.update?.sessionUpdate;
  if (!line || (kind !== 'agent_message_chunk' && kind !== 'agent_thought_chunk')) return undefined;
  const { content } = line.params.update as ContentChunk;
  return content?.type === 'text' ? { line, kind, text: content.text } : undefined;
}
