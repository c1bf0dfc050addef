import { digestOf } from '../cache/digest.ts';
import type { Key } from '../cache/key.ts';
import type { TaskOn, Terms } from './rule.ts';

export interface Offer<Subject> {
  task: TaskOn<Subject>;
  key: Key;
  terms: Terms;
}

/** Paid work that waits for approval, in the order it would run. */
export interface Plan<Subject> {
  digest: string;
  offers: Offer<Subject>[];
}

export function planOf<Subject>(offers: Offer<Subject>[]): Plan<Subject> {
  const lines = offers.map(({ task, key, terms }) => digestOf({ task: task.name, key, terms }));
  return { digest: digestOf(lines.sort()), offers };
}
