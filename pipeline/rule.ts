import type { Inputs, Key } from './key.ts';
import type { Terms } from './plan.ts';

/** What a running rule may use of the engine. */
export interface Context {
  key: Key;
  signal: AbortSignal;
  /** Says what the rule is doing now. */
  progress(text: string): void;
  /** Says something that the user should read. Each text is shown once. */
  notice(text: string): void;
}

/** A stored result with the key that made it. */
export interface Stored<Output> {
  key: Key;
  output: Output;
}

/** What makes a rule paid. */
export interface Payment<Subject, Output> {
  /** What the operator is asked to approve, or undefined if this subject costs nothing. */
  terms(subject: Subject): Promise<Terms | undefined>;
  cost(subject: Subject, output: Output): number | null;
  /** Why the rest of this subject's group should not start, if this output shows a reason. */
  halts(output: Output): string | undefined;
}

/** A declared step of the graph. */
export interface Rule<Subject, Needs, Gates, Output, Passed extends Output = Output> {
  name: string;
  /** Raise it when the same inputs would now give another output. */
  version: number;
  id(subject: Subject): string;
  /** Tasks whose outputs the key is made from. */
  needs?(subject: Subject): TasksFor<Needs>;
  /** Tasks that must pass before this one may run, but that are not in its key. */
  gates?(subject: Subject): TasksFor<Gates>;
  inputs(subject: Subject, needs: Needs): Inputs | Promise<Inputs>;
  run(subject: Subject, given: Needs & Gates, context: RunContext): Promise<Output>;
  /** Files and folders that the rule made, by name. They are checked on every build. */
  outputs?(subject: Subject, output: Output): Record<string, string>;
  /** False for an output that blocks whatever depends on it. */
  passes?: ((output: Output) => output is Passed) | ((output: Output) => boolean);
  /** False for a fault: it can be shown, but the next build tries again. */
  settled?(output: Output): boolean;
  /** For a rule that stores its own results, outside the cache: the one for this key, or else the latest. */
  stored?(subject: Subject, key: Key): Stored<Output> | undefined;
  paid?: Payment<Subject, Output>;
}

export interface RunContext extends Context {
  /** Set only by the approval gate. */
  approved?: Terms;
  /** Set when an earlier task of the same group showed that this one cannot start. */
  halted?: string;
}

export type TasksFor<Outputs> = { [Name in keyof Outputs]: Task<unknown, Outputs[Name]> };

interface AnyRule<Output> extends Omit<Rule<unknown, unknown, unknown, Output>, 'passes'> {
  passes?(output: Output): boolean;
}

/** A rule applied to one subject: a node of the graph. */
export interface Task<Output = unknown, Passed = unknown> {
  /** Unique in the graph, such as "arm calc/b1". */
  name: string;
  id: string;
  subject: unknown;
  rule: AnyRule<Output>;
  /** Only a type: the outputs that pass, which are all that dependents ever see. */
  passed?: Passed;
}

export function defineRule<Subject, Needs, Gates, Output, Passed extends Output = Output>(
  rule: Rule<Subject, Needs, Gates, Output, Passed>,
): (subject: Subject) => Task<Output, Passed> {
  return (subject) => {
    const id = rule.id(subject);
    return { name: `${rule.name} ${id}`, id, subject, rule: rule as AnyRule<Output> };
  };
}
