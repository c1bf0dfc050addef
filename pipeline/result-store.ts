import { addressOf, changedBetween, type Key } from '../cache/key.ts';
import type { Records } from '../cache/records.ts';
import type { Lookup, Stored, Task } from './rule.ts';

interface CacheRecord<Output> extends Stored<Output> {
  /** The fingerprint of each file or folder that the rule made, or null where it left none. */
  files: Record<string, string | null>;
  /** It can still be shown, but its rule must run again. */
  isExpired?: boolean;
}

/** Finds and saves the results of tasks, and says why one cannot be reused. */
export class ResultStore {
  constructor(private readonly records: Records) {}

  find<Output>(task: Task<Output>, key: Key, fresh = false): Lookup<Output> {
    if (task.rule.stored) return task.rule.stored(task.subject, key);
    const record = this.records.read<CacheRecord<Output>>(addressOf(key));
    if (!record) {
      const latest = this.records.latest<Stored<Output>>(task.name);
      return { found: false, changed: latest ? changedBetween(latest.key, key) : [] };
    }
    const files = this.fingerprints(task, record.output, fresh);
    const changed = Object.keys(files).filter((name) => files[name] !== record.files[name]);
    if (changed.length > 0) return { found: false, changed };
    return { found: true, output: record.output, isExpired: record.isExpired };
  }

  save<Output>(task: Task<Output>, key: Key, output: Output): void {
    if (task.rule.stored) return;
    const record: CacheRecord<Output> = {
      key,
      output,
      files: this.fingerprints(task, output, true),
    };
    this.records.write(addressOf(key), record);
    this.records.markLatest(task.name, addressOf(key));
  }

  expire(key: Key): void {
    const record = this.records.read<CacheRecord<unknown>>(addressOf(key));
    if (record) this.records.write(addressOf(key), { ...record, isExpired: true });
  }

  private fingerprints<Output>(
    task: Task<Output>,
    output: Output,
    fresh: boolean,
  ): CacheRecord<Output>['files'] {
    const paths = Object.entries(task.rule.outputs?.(task.subject, output) ?? {});
    return Object.fromEntries(
      paths.map(([name, path]) => [name, this.records.fingerprint(path, fresh) ?? null]),
    );
  }
}

/** For a rule that stores its own results: whether this one is the result for `key`. */
export function lookUpIn<Output>(stored: Stored<Output> | undefined, key: Key): Lookup<Output> {
  if (!stored) return { found: false, changed: [] };
  const changed = changedBetween(stored.key, key);
  return changed.length === 0 ? { found: true, output: stored.output } : { found: false, changed };
}
