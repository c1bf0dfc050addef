import type { Exit } from '../../process.ts';
import type { Ending, TranscriptEvent, Usage } from '../agent.ts';
import { StreamReader, sumOfCalls } from '../stream-reader.ts';

const FAILURES_BEFORE_GIVING_UP = 3;

interface Step {
  cost: number;
  tokens: {
    input: number;
    output: number;
    reasoning: number;
    cache: { read: number; write: number };
  };
}

interface ToolState {
  input: object;
  output?: string;
  error?: string;
}

type Line =
  | { type: 'text'; part: { text: string } }
  | { type: 'tool_use'; part: { tool: string; state: ToolState } }
  | { type: 'step_finish'; part: Step }
  | { type: 'error'; error: { name: string; data?: { message?: string } } };

export class OpencodeReader extends StreamReader<Line> {
  private readonly steps: Step[] = [];
  private failures: string[] = [];

  /** It gives a cost of 0 for a model whose price it does not know. */
  usage(): Usage | undefined {
    const calls = this.steps.map(({ tokens }) => ({
      ...tokens.cache,
      input: tokens.input,
      output: tokens.output + tokens.reasoning,
    }));
    const cost = this.steps.reduce((sum, step) => sum + step.cost, 0);
    return calls.length > 0 ? sumOfCalls(calls, cost || null) : undefined;
  }

  /** It has no setting for retries, which take over a minute. Only its log tells of them. */
  givesUp(): Ending | undefined {
    const reason = this.failures.at(FAILURES_BEFORE_GIVING_UP - 1);
    return reason ? { kind: this.hasSpoken() ? 'interrupted' : 'blocked', reason } : undefined;
  }

  /** It has no final event. */
  override ending(exit: Exit, changedFiles: boolean): Ending {
    if (exit.code === 0 && !this.outcome) this.finish();
    return super.ending(exit, changedFiles);
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'error') return this.fail(line.error.data?.message ?? line.error.name);
    if (line.type === 'text') return [{ type: 'message', text: line.part.text }];
    if (line.type === 'step_finish') {
      this.steps.push(line.part);
      this.failures = [];
    }
    if (line.type !== 'tool_use') return [];
    const { tool: name, state } = line.part;
    return [
      { type: 'tool', name, text: JSON.stringify(state.input) },
      state.error
        ? { type: 'error', text: state.error }
        : { type: 'output', text: state.output ?? '' },
    ];
  }

  protected override takeText(text: string): TranscriptEvent[] {
    if (!text.includes('stream error')) return super.takeText(text);
    const cause = text.match(/error[\w.]*="([^"]+)"/)?.[1] ?? 'see stream.log';
    const failure = `the provider keeps failing: ${cause}`.slice(0, 300);
    this.failures.push(failure);
    return [{ type: 'error', text: failure }];
  }
}
