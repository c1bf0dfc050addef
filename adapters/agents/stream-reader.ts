import type { Exit } from '../system/process.ts';
import { lastLines } from '../text/excerpt.ts';
import { parseJsonLine } from '../text/lines.ts';
import type { Ending, ModelCall, Reader, Retry, TranscriptEvent, Usage } from './agent.ts';
import { usageOf } from './calls.ts';
import { endingOf, isReply, type Stop } from './endings.ts';
import { describeRetry, willNotPass } from './retries.ts';

/** A CLI renews an expired login after a first refusal, so one refusal is not enough. */
const REFUSALS_BEFORE_GIVING_UP = 3;

/**
 * What the CLIs have in common: JSON lines on stdout, and a fault that is `blocked` until the
 * model has responded.
 */
export abstract class StreamReader<Line> implements Reader {
  /** How the CLI said that its run ended. */
  protected outcome: Ending | undefined;
  protected spoke = false;
  /** In USD, as the CLI reported it. */
  protected cost: number | null = null;
  private detail: string | undefined;
  /** Those since the model last responded. */
  private retries: Retry[] = [];
  private outputAtLastRetry = 0;

  abstract calls(): ModelCall[];
  protected abstract take(line: Line): TranscriptEvent[];

  usage(): Usage | undefined {
    return usageOf(this.calls(), this.cost);
  }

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
    if (ending.kind !== 'finished') return { kind: 'blocked', reason: ending.reason };
    // So a context that the prompt alone overflows is a fault of the set-up.
    return { ...endingOf('fault', this.detail ?? 'the model said nothing'), kind: 'blocked' };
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
    this.detail = detail;
    if (isReply(stop)) this.spoke = true;
    return detail ? [{ type: 'error', text: detail }] : [];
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
