import type { Exit } from '../system/process.ts';
import { lastLines } from '../text/excerpt.ts';
import { parseJsonLine } from '../text/lines.ts';
import type { Ending, ModelCall, Reader, Retry, TranscriptEvent, Usage } from './agent.ts';
import { endingOf, type Stop } from './endings.ts';
import { describeRetry, willNotPass } from './retries.ts';

/** A CLI renews an expired login after a first refusal, so one refusal is not enough. */
const REFUSALS_BEFORE_GIVING_UP = 3;

/**
 * What the four CLIs have in common: JSON lines on stdout, and a fault that is `blocked` until the
 * model has responded.
 */
export abstract class StreamReader<Line> implements Reader {
  /** How the CLI said that its run ended. */
  protected outcome: Ending | undefined;
  protected spoke = false;
  /** Those since the model last responded. */
  private retries: Retry[] = [];
  private outputAtLastRetry = 0;

  abstract usage(): Usage | undefined;
  protected abstract take(line: Line): TranscriptEvent[];

  read(lines: string): TranscriptEvent[] {
    return lines.split('\n').flatMap((text): TranscriptEvent[] => {
      const line = parseJsonLine<Line>(text);
      const events = line ? this.takeSafely(line, text) : this.takeText(text);
      if (events.some(({ type }) => type === 'message' || type === 'tool')) {
        this.spoke = true;
        this.endWait();
      }
      return events;
    });
  }

  hasSpoken(): boolean {
    return this.spoke || this.countOutput() > 0;
  }

  /** A response that the stream does not show is still seen in the usage. */
  waitsFor(): Retry | undefined {
    if (this.retries.length > 0 && this.countOutput() > this.outputAtLastRetry) this.endWait();
    const last = this.retries.at(-1);
    return last && { ...last, delayMs: this.retries.findLast(({ delayMs }) => delayMs)?.delayMs };
  }

  /** Left alone, a CLI would spend minutes on a wrong key. */
  givesUp(): Ending | undefined {
    if (!this.waitsFor()) return undefined;
    const hasSpoken = this.hasSpoken();
    const refusals = this.retries.filter((retry) => willNotPass(retry, hasSpoken));
    const last = refusals.at(REFUSALS_BEFORE_GIVING_UP - 1);
    if (!last) return undefined;
    const reason = `the provider keeps failing: ${describeRetry(last)}`;
    return { kind: hasSpoken ? 'interrupted' : 'blocked', reason };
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

  protected noteRetry(retry: Retry): TranscriptEvent[] {
    this.retries = this.waitsFor() ? [...this.retries, retry] : [retry];
    this.outputAtLastRetry = this.countOutput();
    return [{ type: 'error', text: `Retrying after: ${describeRetry(retry)}` }];
  }

  protected endWait(): void {
    this.retries = [];
  }

  /** Notes why the run ended. `detail` is in the agent's own words. */
  protected stop(stop: Stop, detail?: string): TranscriptEvent[] {
    this.outcome = endingOf(stop, detail);
    return detail ? [{ type: 'error', text: detail }] : [];
  }

  protected fail(reason: string): TranscriptEvent[] {
    this.outcome = { kind: 'interrupted', reason: reason.slice(0, 300) };
    return [{ type: 'error', text: reason }];
  }

  protected finish(reason = 'the agent finished'): TranscriptEvent[] {
    this.outcome = { kind: 'finished', reason };
    return [];
  }

  private countOutput(): number {
    return this.usage()?.output_tokens ?? 0;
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

/** Of two counts of one run, either of which may lack calls, the one with more tokens. */
export function fullerCount(first: ModelCall[], second: ModelCall[]): Usage | undefined {
  const [one, other] = [sumOfCalls(first, null), sumOfCalls(second, null)];
  const size = (usage: Usage): number => (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
  if (first.length + second.length === 0) return undefined;
  return size(other) > size(one) ? other : one;
}

export function sumOfCalls(calls: ModelCall[], cost: number | null): Usage {
  const total = (field: Exclude<keyof ModelCall, 'model'>): number =>
    calls.reduce((sum, call) => sum + (call[field] || 0), 0);
  return {
    input_tokens: total('input') + total('read') + total('write'),
    cached_input_tokens: total('read'),
    cache_write_tokens: total('write'),
    output_tokens: total('output'),
    cost_usd: cost,
  };
}
