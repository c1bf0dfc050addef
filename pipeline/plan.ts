import { digestOf } from '../cache/digest.ts';
import type { Key } from '../cache/key.ts';
import type { Task, Terms } from './rule.ts';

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
