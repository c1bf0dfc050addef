import { randomInt, randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText, writeOnce } from './files.ts';

const NUMBERS_PER_MS = 1000;

/** This copy of a ledger. If the ledger is in git, other copies add to it unseen. */
export class LedgerClone {
  constructor(
    private readonly ledgerFolder: string,
    /** Outside git. */
    private readonly idFile: string,
  ) {}

  get isInGit(): boolean {
    return isInWorkTree(this.ledgerFolder);
  }

  /** Undefined until this clone has claimed an entry. */
  readId(): string | undefined {
    return readText(this.idFile);
  }

  createId(): string | undefined {
    writeOnce(this.idFile, randomUUID());
    return this.readId();
  }

  /** In git it is taken from the clock, so that no two clones give a file the same name. */
  numberAfter(last: number): number {
    if (!this.isInGit) return last + 1;
    return Math.max(last + 1, Date.now() * NUMBERS_PER_MS) + randomInt(NUMBERS_PER_MS);
  }
}

function isInWorkTree(folder: string): boolean {
  const parent = dirname(folder);
  return existsSync(join(folder, '.git')) || (parent !== folder && isInWorkTree(parent));
}
