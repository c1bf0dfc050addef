import type { Exit } from '../../system/process.ts';
import type { Ending, ModelCall, TranscriptEvent } from '../agent.ts';
import { type Stop, stopForError } from '../endings.ts';
import { dropPieces } from '../pieces.ts';
import { readSessionLines } from '../session-files.ts';
import { StreamReader } from '../stream-reader.ts';

interface Tokens {
  model: string;
  /** With the cache's. */
  inputTokens?: number;
  outputTokens?: number;
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  interactionType?: string;
  finishReason?: string;
}

interface UsageRecord {
  type: string;
  data?: { usage?: Tokens };
}

interface ToolStart {
  toolName: string;
  arguments?: { skill?: string };
  mcpServerName?: string;
}

interface ToolEnd {
  result?: { content: string };
  error?: { message: string };
}

type Line =
  | { type: 'assistant.message'; data: { content: string } }
  | { type: 'tool.execution_start'; data: ToolStart }
  | { type: 'tool.execution_complete'; data: ToolEnd }
  | { type: 'model.call_failure'; data: { errorMessage?: string; statusCode?: number } }
  | { type: 'session.error'; data: { errorType: string; message: string }; agentId?: string }
  | { type: 'result'; exitCode: number };

/** By why its last reply ended. It exits with 0 after each. */
const STOPS = new Map<string | undefined, Stop>([
  ['length', 'output-limit'],
  ['content_filter', 'refusal'],
]);

export class CopilotReader extends StreamReader<Line> {
  readonly pieces = dropPieces([
    'assistant.message_delta',
    'assistant.reasoning_delta',
    'assistant.tool_call_delta',
    'tool.shell_output',
    'tool.execution_partial_result',
  ]);

  private hasFinished = false;

  constructor(private readonly sessions: string) {
    super();
  }

  /** Its stream has no tokens. Its session file gains each call's as it runs. */
  override calls(): ModelCall[] {
    return this.readRecords().map(callOf);
  }

  /** Its session file may lag behind its stream, and is whole only now. */
  override ending(exit: Exit, changedFiles: boolean): Ending {
    const last = this.readRecords().findLast(isMain);
    if (this.hasFinished) this.stop(STOPS.get(last?.finishReason) ?? 'done');
    return super.ending(exit, changedFiles);
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'assistant.message' && line.data.content)
      return [{ type: 'message', text: line.data.content }];
    if (line.type === 'tool.execution_start') return [toolEventOf(line.data)];
    if (line.type === 'tool.execution_complete') return [resultEventOf(line.data)];
    if (line.type === 'model.call_failure') {
      const { errorMessage = 'no reply', statusCode } = line.data;
      // It tries again after a full context too, but that is no fault of the provider's.
      if (stopForError(errorMessage) !== 'fault') return [];
      return this.noteRetry({ cause: errorMessage, status: statusCode });
    }
    if (line.type === 'session.error' && !line.agentId) {
      const { errorType, message } = line.data;
      const stop = errorType === 'context_limit' ? 'context-overflow' : stopForError(message);
      return this.stop(stop, message);
    }
    if (line.type === 'result') this.hasFinished = line.exitCode === 0;
    return [];
  }

  private readRecords(): Tokens[] {
    const lines = readSessionLines<UsageRecord>(this.sessions, '"type":"session.usage_record"');
    return lines.flatMap(({ data }) => data?.usage ?? []);
  }
}

function isMain({ interactionType = 'conversation-agent' }: Tokens): boolean {
  return /^conversation-(agent|user)$/.test(interactionType);
}

function callOf(tokens: Tokens): ModelCall {
  const { model, inputTokens = 0, outputTokens: output = 0 } = tokens;
  const { cacheReadTokens: read = 0, cacheWriteTokens: write = 0 } = tokens;
  const input = Math.max(0, inputTokens - read - write);
  return { model, aside: !isMain(tokens), input, read, write, output };
}

function toolEventOf({ toolName, arguments: input, mcpServerName }: ToolStart): TranscriptEvent {
  const skill = toolName === 'skill' ? input?.skill : undefined;
  const text = JSON.stringify(input ?? {});
  return { type: 'tool', name: toolName, text, server: mcpServerName, skill };
}

function resultEventOf({ result, error }: ToolEnd): TranscriptEvent {
  if (error) return { type: 'error', text: error.message };
  return { type: 'output', text: result?.content ?? '' };
}
