import { join } from 'node:path';
import { quickHash } from './digest.ts';
import { readText, writeAtomic } from './files.ts';
import { Memo } from './memo.ts';
import { digestPath } from './path-digest.ts';
import { seal, unseal } from './sealed.ts';

/**
 * The rebuildable store: one sealed record for each key, and for each name the key that it last
 * had.
 */
export class Records {
  readonly memo: Memo;
  private readonly folderDigests = new Map<string, string | undefined>();

  constructor(
    readonly folder: string,
    readOnly: boolean,
    /**
     * A rehearsal shares results with the real store, but must not become what later changes are
     * explained by.
     */
    readonly isRehearsal = false,
  ) {
    this.memo = new Memo(join(folder, 'memo'), readOnly);
  }

  read<Value>(address: string): Value | undefined {
    return unseal<Value>(readText(`${this.folder}/records/${address}.json`));
  }

  write(address: string, record: object): void {
    writeAtomic(`${this.folder}/records/${address}.json`, seal(record));
  }

  latest<Value>(name: string): Value | undefined {
    const address = readText(this.latestPath(name));
    return address === undefined ? undefined : this.read<Value>(address);
  }

  markLatest(name: string, address: string): void {
    if (!this.isRehearsal) writeAtomic(this.latestPath(name), address);
  }

  lockPath(address: string): string {
    return join(this.folder, 'locks', quickHash(address));
  }

  /** Many tasks share a folder, so each is walked once unless `fresh`. */
  digestFolder(path: string, fresh: boolean): string | undefined {
    if (fresh || !this.folderDigests.has(path))
      this.folderDigests.set(path, digestPath(path, this.memo));
    return this.folderDigests.get(path);
  }

  private latestPath(name: string): string {
    return join(this.folder, 'latest', quickHash(name));
  }
}
