import { digestOf } from '../cache/digest.ts';
import type { Key } from './key.ts';
import type { Task } from './rule.ts';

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

export interface Offer {
  task: Task;
  key: Key;
  terms: Terms;
}

/** Paid work that waits for approval, in the order it would run. */
export interface Plan {
  digest: string;
  offers: Offer[];
}

export function planOf(offers: Offer[]): Plan {
  const lines = offers.map(({ task, key, terms }) => digestOf({ task: task.name, key, terms }));
  return { digest: digestOf(lines.sort()), offers };
}
