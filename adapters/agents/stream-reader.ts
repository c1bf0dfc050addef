import { lastLines } from '../excerpt.ts';
import { parseJsonLine } from '../lines.ts';
import type { Exit } from '../process.ts';
import type { Ending, Reader, TranscriptEvent, Usage } from './agent.ts';

/**
 * What the four CLIs have in common: JSON lines on stdout, and a fault that is `blocked` until the
 * model has responded.
 */
export abstract class StreamReader<Line> implements Reader {
  /** How the CLI said that its run ended. */
  protected outcome: Ending | undefined;
  protected spoke = false;

  abstract usage(): Usage | undefined;
  protected abstract take(line: Line): TranscriptEvent[];

  read(lines: string): TranscriptEvent[] {
    return lines.split('\n').flatMap((text): TranscriptEvent[] => {
      const line = parseJsonLine<Line>(text);
      const events = line ? this.takeSafely(line, text) : this.takeText(text);
      this.spoke ||= events.some(({ type }) => type === 'message' || type === 'tool');
      return events;
    });
  }

  hasSpoken(): boolean {
    return this.spoke || (this.usage()?.output_tokens ?? 0) > 0;
  }

  ending(exit: Exit, changedFiles: boolean): Ending {
    const lastLine = lastLines(exit.output, 1).slice(0, 300);
    const unexplained = `exit ${exit.code ?? 'by a signal'}: ${lastLine}`;
    const ending = this.outcome ?? { kind: 'interrupted', reason: unexplained };
    if (this.hasSpoken() || changedFiles) return ending;
    return {
      kind: 'blocked',
      reason: ending.kind === 'finished' ? 'the model said nothing' : ending.reason,
    };
  }

  protected takeText(text: string): TranscriptEvent[] {
    return text.trim() ? [{ type: 'output', text }] : [];
  }

  protected fail(reason: string): TranscriptEvent[] {
    this.outcome = { kind: 'interrupted', reason: reason.slice(0, 300) };
    return [{ type: 'error', text: reason }];
  }

  protected finish(reason = 'the agent finished'): TranscriptEvent[] {
    this.outcome = { kind: 'finished', reason };
    return [];
  }

  /**
   * A later release of a CLI may change a line's shape. That must not end a drive that is being
   * paid for.
   */
  private takeSafely(line: Line, text: string): TranscriptEvent[] {
    try {
      return this.take(line);
    } catch {
      return this.takeText(text);
    }
  }
}

/** One call to a model. Its input is counted apart from the cache's. */
export interface ModelCall {
  input: number;
  read: number;
  write: number;
  output: number;
}

/** Of two counts of one run, either of which may lack calls, the one with more tokens. */
export function fullerCount(first: ModelCall[], second: ModelCall[]): Usage | undefined {
  const [one, other] = [sumOfCalls(first, null), sumOfCalls(second, null)];
  const size = (usage: Usage): number => (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
  if (first.length + second.length === 0) return undefined;
  return size(other) > size(one) ? other : one;
}

export function sumOfCalls(calls: ModelCall[], cost: number | null): Usage {
  const total = (field: keyof ModelCall): number =>
    calls.reduce((sum, call) => sum + (call[field] || 0), 0);
  return {
    input_tokens: total('input') + total('read') + total('write'),
    cached_input_tokens: total('read'),
    cache_write_tokens: total('write'),
    output_tokens: total('output'),
    cost_usd: cost,
  };
}
