import type { TranscriptEvent, Usage } from '../agent.ts';
import { StreamReader, sumOfCalls } from '../stream-reader.ts';

type Line =
  | { type: 'message'; role: string; content: string }
  | { type: 'tool_use'; tool_name: string; parameters: object }
  | { type: 'tool_result'; output?: string }
  | { type: 'result'; status: string; error?: { type: string; message: string }; stats?: Stats };

interface Stats {
  total_tokens: number;
  input_tokens: number;
  cached: number;
}

export class GeminiReader extends StreamReader<Line> {
  private stats: Stats | undefined;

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
    if (line.type !== 'result') return [];
    this.stats = line.stats;
    if (line.error?.type === 'FatalTurnLimitedError')
      return this.finish('reached its limit of turns');
    return line.status === 'success'
      ? this.finish()
      : this.fail(line.error?.message ?? line.status);
  }
}
