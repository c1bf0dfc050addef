import type { BuildEvent } from '../../pipeline/events.ts';
import { describeOutcome } from '../../pipeline/outcome.ts';
import type { Task } from '../../pipeline/rule.ts';
import type { Interrupt } from '../interrupt.ts';
import { escapeControls, warn } from './print.ts';
import { duration } from './text.ts';

const CLEAR_LINE = '\r\x1b[K';
const REDRAW_MS = 250;
const REMINDER_MS = 30_000;

/**
 * The plain view of a build, on stderr: a line for each finished task, and one for the work in
 * progress.
 */
export class Log {
  private readonly running = new Map<string, { task: Task; since: number; doing?: string }>();
  private readonly isLive =
    process.stderr.isTTY && process.env.TERM !== 'dumb' && !process.argv.includes('--plain');
  private readonly timer = setInterval(
    () => this.showProgress(),
    this.isLive ? REDRAW_MS : REMINDER_MS,
  ).unref();

  /** False for a command that reports on its work in its own way. */
  listsTasks = true;

  constructor(interrupt: Interrupt) {
    interrupt.stopStarting.addEventListener('abort', () => {
      if (!interrupt.now.aborted) {
        this.say('Letting the running drives finish. Ctrl-C again ends them and keeps their work.');
      }
    });
  }

  get isDriving(): boolean {
    return [...this.running.values()].some(({ task }) => task.rule.paid);
  }

  show(event: BuildEvent): void {
    if (event.type === 'notice') this.say(`note: ${event.text}`);
    if (event.type === 'started')
      this.running.set(event.task.name, { task: event.task, since: Date.now() });
    if (event.type === 'progress')
      Object.assign(this.running.get(event.task.name) ?? {}, { doing: event.text });
    if (event.type !== 'finished') return;
    const { task, outcome, changed, seconds } = event;
    this.running.delete(task.name);
    const isMinor = task.rule.quiet && seconds < 2;
    if (!this.listsTasks || isMinor) return;
    const why = changed.length > 0 ? `; ${changed.join(', ')} changed` : '';
    const rule = task.rule.name.padEnd(8);
    const description = describeOutcome(task, outcome);
    this.say(`${rule} ${task.id}: ${description} (${duration(seconds)}${why})`);
  }

  close(): void {
    clearInterval(this.timer);
    if (this.isLive) process.stderr.write(CLEAR_LINE);
  }

  say(text: string): void {
    if (this.isLive) process.stderr.write(CLEAR_LINE);
    warn(text);
  }

  private showProgress(): void {
    const tasks = [...this.running.values()].map(({ task, since, doing }) => {
      const time = duration(Math.round((Date.now() - since) / 1000));
      const activity = doing ? `: ${doing}` : '';
      return `${task.name}${activity} (${time})`;
    });
    if (tasks.length === 0) return;
    const line = `… ${tasks.join(', ')}`;
    if (this.isLive)
      process.stderr.write(
        CLEAR_LINE + escapeControls(line).slice(0, (process.stderr.columns || 80) - 1),
      );
    else warn(line);
  }
}
