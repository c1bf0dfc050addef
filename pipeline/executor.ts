import type { Key } from '../cache/key.ts';
import type { RunContext, Task } from './rule.ts';

/** A task that has to run, with all that it is given. */
export interface Job<Output = unknown> {
  task: Task<Output>;
  key: Key;
  given: object;
  changed: string[];
}

/** Where rules run. The engine decides what runs and whether it is approved, wherever that is. */
export interface Executor {
  run(job: Job, context: RunContext): Promise<unknown>;
  /** A result that was made elsewhere for the same key, with its files put in place. */
  restore?(job: Job): Promise<unknown>;
}

export const LOCAL: Executor = {
  run: ({ task, given }, context) => task.rule.run(task.subject, given, context),
};
