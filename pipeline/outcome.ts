import type { Task } from './rule.ts';

/** How a task stands after a build. */
export type Outcome<Output = unknown> =
  /** Current. `passed` is false when the output blocks its dependents. */
  | { status: 'done'; output: Output; passed: boolean }
  /** The rule threw. Nothing was stored. */
  | { status: 'failed'; error: Error }
  /** Out of date, in a build that only reads. `changed` is empty if it never ran. */
  | { status: 'missing'; changed: string[] }
  /** Paid, and not approved. */
  | { status: 'held' }
  | { status: 'cancelled' }
  /** Not tried, because of `cause`: the nearest task upstream that did not pass. */
  | { status: 'unmet'; cause: Task; outcome: Outcome };

export function outputOf<Output>(outcome: Outcome<Output> | undefined): Output | undefined {
  return outcome?.status === 'done' ? outcome.output : undefined;
}

/** The outcome that explains this one: its own, or that of the task which held it back. */
export function rootOf(outcome: Outcome | undefined): Outcome | undefined {
  return outcome?.status === 'unmet' ? outcome.outcome : outcome;
}

/** A few words on how a task that ran came out. */
export function describeOutcome(task: Task, outcome: Outcome): string {
  if (outcome.status !== 'done') return outcome.status === 'failed' ? 'error' : 'stopped';
  return task.rule.describe?.(outcome.output) ?? (outcome.passed ? 'done' : 'failed');
}
