import type { TranscriptEvent, Usage } from '../agent.ts';
import { StreamReader, sumOfCalls } from '../stream-reader.ts';
import { PieceJoiner } from './pieces.ts';

/**
 * How the CLI words a reply that arrived whole and was of no use. That is the model's doing, unlike
 * a reply that is empty or breaks off.
 */
const BAD_REPLY =
  /malformed function call|unexpected tool call|token limit|no final response|response was blocked/i;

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

export class GeminiReader extends StreamReader<Line> {
  readonly pieces = new PieceJoiner();
  private stats: Stats | undefined;
  /** The result does not repeat it. */
  private lastError: string | undefined;

  /** Its own count of output leaves thinking out, which is billed as output. */
  usage(): Usage | undefined {
    if (!this.stats?.total_tokens) return undefined;
    const { total_tokens: total, input_tokens: input, cached } = this.stats;
    return sumOfCalls(
      [{ input: input - cached, read: cached, write: 0, output: total - input }],
      null,
    );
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

  private conclude({ status, error, stats }: Result): TranscriptEvent[] {
    this.stats = stats;
    if (status === 'success') return this.finish();
    if (error?.type === 'FatalTurnLimitedError') return this.finish('reached its limit of turns');
    const reason = error?.message ?? this.lastError ?? status;
    if (error || !BAD_REPLY.test(reason)) return this.fail(reason);
    this.spoke = true;
    return this.finish(reason);
  }
}
