import type { Outcome } from './outcome.ts';
import type { Task } from './rule.ts';

/** All that the engine says. The TUI, the plain log and `--json` are views of these. */
export type BuildEvent =
  | { type: 'started'; task: Task; changed: string[] }
  | { type: 'progress'; task: Task; text: string }
  /** A rule ran to its end, well or not. */
  | { type: 'finished'; task: Task; outcome: Outcome; changed: string[]; seconds: number }
  /** A task's outcome is known, whether or not it had to run. */
  | { type: 'resolved'; task: Task; outcome: Outcome }
  | { type: 'notice'; text: string };

export type Listener = (event: BuildEvent) => void;
