import { readFileSync, type Stats, statSync } from 'node:fs';
import { quickHash } from '../cache/digest.ts';
import { unlessAbsent } from '../cache/files.ts';
import { addressOf, changedBetween, type Key } from '../cache/key.ts';
import { stampOf } from '../cache/path-digest.ts';
import type { Records } from '../cache/records.ts';
import type { Lookup, Stored, Task } from './rule.ts';

interface CacheRecord<Output> extends Stored<Output> {
  /** The fingerprint of each file or folder that the rule made, or null where it left none. */
  files: Record<string, string | null>;
  /** As in git's index, a file is hashed again only once its stamp has changed. */
  stamps?: Record<string, string>;
  /** It can still be shown, but its rule must run again. */
  isExpired?: boolean;
}

/** Finds and saves the results of tasks, and says why one cannot be reused. */
export class ResultStore {
  constructor(private readonly records: Records) {}

  find<Output>(task: Task<Output>, key: Key, fresh = false): Lookup<Output> {
    if (task.rule.stored) return task.rule.stored(task.subject, key);
    const record = this.records.read<CacheRecord<Output>>(this.addressFor(task, key));
    if (!record) {
      const latest = this.records.latest<Stored<Output>>(task.name);
      return { found: false, changed: latest ? changedBetween(latest.key, key) : [] };
    }
    const lookup = lookUpIn(record, key);
    if (!lookup.found) return lookup;
    const changed = this.findChangedOutputs(task, record, fresh);
    if (changed.length > 0) return { found: false, changed };
    return { found: true, output: record.output, isExpired: record.isExpired };
  }

  save<Output>(task: Task<Output>, key: Key, output: Output): void {
    if (task.rule.stored) return;
    const record = { key, output, files: {}, stamps: {} } as Required<CacheRecord<Output>>;
    for (const [name, path] of outputsOf(task, output)) {
      record.stamps[name] = stampOf(readStats(path));
      record.files[name] = this.fingerprint(path, true);
    }
    this.records.write(this.addressFor(task, key), record);
    if (!task.rule.overwrites) this.records.markLatest(task.name, addressOf(key));
  }

  expire(key: Key): void {
    const record = this.records.read<CacheRecord<unknown>>(addressOf(key));
    if (record) this.records.write(addressOf(key), { ...record, isExpired: true });
  }

  private addressFor({ rule, name }: Task, key: Key): string {
    const keepsOnlyLast = rule.overwrites && !this.records.isRehearsal;
    return keepsOnlyLast ? `${rule.name}/${quickHash(name)}` : addressOf(key);
  }

  private findChangedOutputs<Output>(
    task: Task<Output>,
    record: CacheRecord<Output>,
    fresh: boolean,
  ): string[] {
    const changed = outputsOf(task, record.output).filter(([name, path]) => {
      const stats = readStats(path);
      if (stats?.isFile() && stampOf(stats) === record.stamps?.[name]) return false;
      return this.fingerprint(path, fresh) !== record.files[name];
    });
    return changed.map(([name]) => name);
  }

  private fingerprint(path: string, fresh: boolean): string | null {
    const stats = readStats(path);
    if (stats?.isDirectory()) return this.records.digestFolder(path, fresh) ?? null;
    return stats ? quickHash(readFileSync(path)) : null;
  }
}

function outputsOf<Output>({ rule, subject }: Task<Output>, output: Output): [string, string][] {
  return Object.entries(rule.outputs?.(subject, output) ?? {});
}

function readStats(path: string): Stats | undefined {
  return unlessAbsent(() => statSync(path));
}

/** Whether a stored result is the one for `key`. */
export function lookUpIn<Output>(stored: Stored<Output> | undefined, key: Key): Lookup<Output> {
  if (!stored) return { found: false, changed: [] };
  const changed = changedBetween(stored.key, key);
  return changed.length === 0 ? { found: true, output: stored.output } : { found: false, changed };
}
