import { canonical, quickHash } from './digest.ts';

/** Named inputs. A short value stands as it is, and a long one as its digest. */
export type Inputs = Record<string, string | number | boolean | null | undefined>;

/** All that a result depends on, as data that a person can read and a program can compare. */
export interface Key {
  rule: string;
  version: number;
  inputs: Inputs;
}

export function addressOf(key: Key): string {
  return `${key.rule}/${quickHash(canonical(key))}`;
}

/** The names of the inputs that differ: the whole explanation of why something is stale. */
export function changedInputs(before: Inputs, after: Inputs): string[] {
  const changed = Object.keys(after).filter((name) => before[name] !== after[name]);
  const removed = Object.keys(before).filter(
    (name) => before[name] !== undefined && !(name in after),
  );
  return changed.concat(removed).sort();
}

export function changedBetween(before: Key, after: Key): string[] {
  const changed = changedInputs(before.inputs, after.inputs);
  return before.version === after.version ? changed : [...changed, `${after.rule} rule`];
}
