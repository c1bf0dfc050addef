import type { ModelCall, TranscriptEvent } from '../agent.ts';
import { stopForError } from '../endings.ts';
import { dropPieces } from '../pieces.ts';
import { StreamReader } from '../stream-reader.ts';

/** It then goes by the price of another model of that provider. */
const UNKNOWN_MODEL = /^Warning: Model .* Using custom model id/;
/** Anthropic's, OpenAI's and Google's words. Pi calls each of them an error. */
const REFUSAL = /refusal|content_filter|SAFETY|PROHIBITED_CONTENT|BLOCKLIST|RECITATION|SPII/;
/** It has no tool for skills: the model reads the file. */
const SKILL_FILE = /([^/]+)\/SKILL\.md$/;

interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
  cost: { total: number };
}

interface Message {
  role: string;
  content: { text?: string }[];
  model: string;
  responseModel?: string;
  usage: Tokens;
  stopReason: string;
  rawStopReason?: string;
  errorMessage?: string;
}

interface ToolStart {
  toolCallId: string;
  toolName: string;
  args: { path?: string };
}

interface ToolEnd {
  toolCallId: string;
  result: { content: { text?: string }[]; details?: { server?: string } };
  isError: boolean;
}

type Line =
  | { type: 'message_end'; message: Message }
  | ({ type: 'tool_execution_start' } & ToolStart)
  | ({ type: 'tool_execution_end' } & ToolEnd)
  | { type: 'auto_retry_start'; errorMessage: string; delayMs: number }
  | { type: 'compaction_end'; result?: { usage?: Tokens } }
  | { type: 'agent_settled' };

export class PiReader extends StreamReader<Line> {
  readonly estimatesCost = true;
  readonly pieces = dropPieces(['message_update', 'tool_execution_update']);
  private readonly made: ModelCall[] = [];
  private last: Message | undefined;
  private knowsPrice = true;
  /** Only the result of an MCP call has its server's name as it was written, so they wait for that. */
  private readonly mcpCalls = new Map<string, ToolStart>();

  override calls(): ModelCall[] {
    return this.made;
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'message_end') return this.takeMessage(line.message);
    if (line.type === 'tool_execution_start') return this.takeToolStart(line);
    if (line.type === 'tool_execution_end') return this.takeToolEnd(line);
    if (line.type === 'agent_settled' && this.last) return this.takeLast(this.last);
    if (line.type === 'compaction_end' && line.result?.usage)
      this.count(line.result.usage, { aside: true });
    if (line.type !== 'auto_retry_start') return [];
    const { errorMessage: cause, delayMs } = line;
    const status = Number(cause.match(/^\D{0,30}\b([45]\d\d)\b/)?.[1]) || undefined;
    return this.noteRetry({ cause, status, delayMs });
  }

  protected override takeText(text: string): TranscriptEvent[] {
    if (UNKNOWN_MODEL.test(text)) {
      this.knowsPrice = false;
      this.cost = null;
    }
    return super.takeText(text);
  }

  private takeMessage(message: Message): TranscriptEvent[] {
    if (message.role !== 'assistant') return [];
    this.last = message;
    this.count(message.usage, { model: message.responseModel ?? message.model });
    return message.content.flatMap(({ text }) => (text ? [{ type: 'message', text }] : []));
  }

  /** A request that failed has a usage of zeros, and a model with no price a cost of 0. */
  private count(tokens: Tokens, about: Pick<ModelCall, 'model' | 'aside'>): void {
    const { input, output, cacheRead: read, cacheWrite: write, cost } = tokens;
    if (input + output + read + write > 0) this.made.push({ ...about, input, read, write, output });
    if (this.knowsPrice && cost.total > 0) this.cost = (this.cost ?? 0) + cost.total;
  }

  /** It exits with 0 after an error too, so its last message tells how it ended. */
  private takeLast({ stopReason, rawStopReason = '', errorMessage }: Message): TranscriptEvent[] {
    if (stopReason === 'length') return this.stop('output-limit');
    if (stopReason === 'stop' || stopReason === 'toolUse') return this.stop('done');
    if (REFUSAL.test(rawStopReason)) return this.stop('refusal', errorMessage);
    if (rawStopReason.startsWith('MALFORMED')) return this.stop('unusable-reply', errorMessage);
    return this.stop(stopForError(errorMessage ?? ''), errorMessage ?? stopReason);
  }

  private takeToolStart(call: ToolStart): TranscriptEvent[] {
    if (call.toolName.startsWith('mcp__')) {
      this.mcpCalls.set(call.toolCallId, call);
      return [];
    }
    const skill = call.toolName === 'read' && call.args.path?.match(SKILL_FILE)?.[1];
    return [eventOf(call, skill ? { skill } : {})];
  }

  private takeToolEnd({ toolCallId, result, isError }: ToolEnd): TranscriptEvent[] {
    const call = this.mcpCalls.get(toolCallId);
    const text = result.content.map((part) => part.text ?? '').join('\n');
    return [
      ...(call ? [eventOf(call, { server: result.details?.server })] : []),
      { type: isError ? 'error' : 'output', text },
    ];
  }
}

function eventOf(call: ToolStart, used: { server?: string; skill?: string }): TranscriptEvent {
  return { type: 'tool', name: call.toolName, text: JSON.stringify(call.args), ...used };
}
