import type { Exit } from '../../system/process.ts';
import type { Ending, TranscriptEvent, Usage } from '../agent.ts';
import { sumOfCalls } from '../calls.ts';
import { StreamReader } from '../stream-reader.ts';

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
  | { type: 'retry'; cause: string; delayMs: number }
  | { type: 'step_start' }
  | { type: 'step_finish'; part: Step }
  | { type: 'error'; error: { name: string; data?: { message?: string } } };

export class OpencodeReader extends StreamReader<Line> {
  private readonly steps: Step[] = [];

  /** It gives a cost of 0 for a model whose price it does not know. */
  override usage(): Usage | undefined {
    const calls = this.steps.map(({ tokens }) => ({
      ...tokens.cache,
      input: tokens.input,
      output: tokens.output + tokens.reasoning,
    }));
    const cost = this.steps.reduce((sum, step) => sum + step.cost, 0);
    return calls.length > 0 ? sumOfCalls(calls, cost || null) : undefined;
  }

  /** It has no final event. */
  override ending(exit: Exit, changedFiles: boolean): Ending {
    if (exit.code === 0 && !this.outcome) this.finish();
    return super.ending(exit, changedFiles);
  }

  protected take(line: Line): TranscriptEvent[] {
    if (line.type === 'error') return this.fail(line.error.data?.message ?? line.error.name);
    if (line.type === 'text') return [{ type: 'message', text: line.part.text }];
    if (line.type === 'retry') return this.noteRetry({ cause: line.cause, delayMs: line.delayMs });
    if (line.type === 'step_start' || line.type === 'step_finish') this.endWait();
    if (line.type === 'step_finish') this.steps.push(line.part);
    if (line.type !== 'tool_use') return [];
    const { tool: name, state } = line.part;
    return [
      { type: 'tool', name, text: JSON.stringify(state.input) },
      state.error
        ? { type: 'error', text: state.error }
        : { type: 'output', text: state.output ?? '' },
    ];
  }
}
