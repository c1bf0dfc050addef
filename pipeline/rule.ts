import type { Inputs, Key } from '../cache/key.ts';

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

/** The result for a key, or the names of the inputs that have changed since the last result. */
export type Lookup<Output> =
  { found: true; output: Output; isExpired?: boolean } | { found: false; changed: string[] };

/** What makes a rule paid. */
export interface Payment<Subject, Output> {
  /** What the operator is asked to approve, or undefined if this subject costs nothing. */
  terms(subject: Subject): Promise<Terms | undefined>;
  cost(subject: Subject, output: Output): number | null;
  /** Why the rest of this subject's group should not start, if this output shows a reason. */
  stopReason(output: Output): string | undefined;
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
  /** Tasks that must have ended first, but need not pass. The rule reads what they stored. */
  optionalNeeds?(subject: Subject): Task[];
  inputs(subject: Subject, needs: Needs): Inputs | Promise<Inputs>;
  run(subject: Subject, given: Needs & Gates, context: RunContext): Promise<Output>;
  /** Files and folders that the rule made, by name. They are checked on every build. */
  outputs?(subject: Subject, output: Output): Record<string, string>;
  /** Each run replaces the files of the last, so only the last result is worth keeping. */
  overwrites?: boolean;
  /** False for an output that blocks whatever depends on it. */
  passes?: ((output: Output) => output is Passed) | ((output: Output) => boolean);
  /** False for a fault: it can be shown, but the next build tries again. */
  isFinal?(output: Output): boolean;
  /** Those of its needs whose results this output shows to be out of date. The next build runs them again. */
  expires?(subject: Subject, output: Output): Task[];
  /** For a rule that stores its own results, outside the cache. */
  stored?(subject: Subject, key: Key): Lookup<Output>;
  paid?: Payment<Subject, Output>;
  /** Its results are slow, free and the same on every machine, so they may go to a shared cache. */
  shared?: boolean;
  /** Used in place of `run` when there are workers. The executor says what `workers` is. */
  runOnWorker?(
    subject: Subject,
    given: Needs & Gates,
    context: RunContext,
    workers: unknown,
  ): Promise<Output>;
  /** A few words on an output, for a log. */
  describe?(output: Output): string;
  /** It usually ends in an instant, and is then not worth a line in a log. */
  quiet?: boolean;
}

export interface RunContext extends Context {
  /** Set only by the approval gate. */
  approved?: Terms;
  /** Set when an earlier task of the same group showed that this one cannot start. */
  stopReason?: string;
}

export type TasksFor<Outputs> = { [Name in keyof Outputs]: Task<unknown, Outputs[Name]> };

interface AnyRule<Output> extends Omit<Rule<unknown, unknown, unknown, Output>, 'passes'> {
  passes?(output: Output): boolean;
}

/** A rule applied to one subject: a node of the graph. */
export interface Task<Output = unknown, Passed = unknown, Subject = unknown> {
  /** Unique in the graph, such as "arm calc/b1". */
  name: string;
  id: string;
  subject: Subject;
  rule: AnyRule<Output>;
  /** Only a type: the outputs that pass, which are all that dependents ever see. */
  passed?: Passed;
}

export type TaskOn<Subject> = Task<unknown, unknown, Subject>;

export function defineRule<Subject, Needs, Gates, Output, Passed extends Output = Output>(
  rule: Rule<Subject, Needs, Gates, Output, Passed>,
): (subject: Subject) => Task<Output, Passed, Subject> {
  return (subject) => {
    const id = rule.id(subject);
    return { name: `${rule.name} ${id}`, id, subject, rule: rule as AnyRule<Output> };
  };
}

/** What approving one paid task commits the operator to. */
export interface Terms {
  /** Which try this is. Trying uses the number up, and so voids the approval. */
  attempt: number;
  /** The most it may cost in USD, or null if only time bounds it. */
  cap: number | null;
  /** Tasks that fail together, such as those that share a login. */
  group: string;
  /** Whatever else the approval is good for, and only for. */
  conditions: Record<string, string | number>;
}
