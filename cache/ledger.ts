import { closeSync, existsSync, fsyncSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { LedgerClone } from './clone.ts';
import { quickHash } from './digest.ts';
import { type Content, listFolder, readBytes, readText, writeOnce } from './files.ts';
import { isLocked, type Release, tryLock } from './lock.ts';
import { seal, unseal } from './sealed.ts';

/** The version of what the ledger stores. Every document carries it. */
const FORMAT = 1;

const CLAIM = 'claim.json';

/** What a claim says of where it was made, if the ledger was in git. */
interface Provenance {
  clone?: string;
  /** The numbers of the entries that its slot had then. */
  after?: number[];
}

/** A folder of evidence. Files are added to it, and never changed or removed. */
export class Entry {
  private listing: string[] | undefined;
  private readonly documents = new Map<string, unknown>();

  constructor(
    readonly folder: string,
    readonly number = 0,
  ) {}

  get names(): string[] {
    this.listing ??= listFolder(this.folder);
    return this.listing;
  }

  pathOf(name: string): string {
    return `${this.folder}/${name}`;
  }

  /** A sealed document, or undefined if it is absent or was edited. */
  document<Fields>(name: string): Fields | undefined {
    if (!this.documents.has(name)) {
      const fields = unseal<{ format: number }>(this.text(name));
      if (fields && fields.format > FORMAT) {
        throw new Error(`${this.pathOf(name)} was written by a newer bakeoff. Upgrade to read it.`);
      }
      this.documents.set(name, fields);
    }
    return this.documents.get(name) as Fields | undefined;
  }

  claim<Fields>(): Fields | undefined {
    return this.document<Fields>(CLAIM);
  }

  /** The id of the clone that opened it. Undefined if the claim names none. */
  get clone(): string | undefined {
    return this.claim<Provenance>()?.clone;
  }

  /** Whether it was opened in view of `other`. Entries from two clones may not have been. */
  follows(other: Entry): boolean {
    return this.claim<Provenance>()?.after?.includes(other.number) ?? other.number < this.number;
  }

  bytes(name: string): Buffer | undefined {
    return readBytes(this.pathOf(name));
  }

  text(name: string): string | undefined {
    return readText(this.pathOf(name));
  }

  addDocument(name: string, fields: object): boolean {
    return this.add(name, seal({ format: FORMAT, ...fields }));
  }

  /** Durable once it returns. False if the name is taken. */
  add(name: string, content: Content): boolean {
    const added = writeOnce(this.pathOf(name), content);
    syncFolder(this.folder);
    this.refresh();
    return added;
  }

  refresh(): void {
    this.listing = undefined;
    this.documents.clear();
  }
}

/** The entries of one cell, such as "calc/b1/mine/t1", by rising number. */
export class Slot {
  private listing: Entry[] | undefined;

  constructor(
    readonly name: string,
    private readonly ledger: Pick<Ledger, 'folder' | 'runningFolder' | 'clone'>,
  ) {}

  get folder(): string {
    return `${this.ledger.folder}/${this.name}`;
  }

  /** Oldest first. */
  get entries(): Entry[] {
    this.listing ??= listFolder(this.folder)
      .filter((name) => /^\d+$/.test(name))
      .map((name) => new Entry(`${this.folder}/${name}`, Number(name)))
      .filter((entry) => entry.names.some((name) => !name.startsWith('.')))
      .sort((left, right) => left.number - right.number);
    return this.listing;
  }

  /** The newest entry that this clone opened. Only that one may be finished here. */
  get lastOwnEntry(): Entry | undefined {
    return this.entries.findLast((entry) => this.isOwn(entry));
  }

  private isOwn(entry: Entry): boolean {
    const { clone } = this.ledger;
    if (entry.clone) return entry.clone === clone.readId();
    return !clone.isInGit || existsSync(this.workFolder);
  }

  /** The lowest number that the next entry can have. */
  get nextNumber(): number {
    return (this.entries.at(-1)?.number ?? 0) + 1;
  }

  /** Holds work in progress that a crash must not lose. */
  get workFolder(): string {
    return join(this.ledger.runningFolder, quickHash(this.name));
  }

  get isLocked(): boolean {
    return isLocked(`${this.workFolder}.lock`);
  }

  /** Opens the next entry, unless `nextNumber` has moved. Call it while holding the lock. */
  claim(nextNumber: number, fields: object): Entry | undefined {
    if (nextNumber !== this.nextNumber) return undefined;
    const number = this.ledger.clone.numberAfter(nextNumber - 1);
    const claim = { ...fields, ...this.createProvenance() };
    // Evidence is checked by digest, so git must not convert its line ends.
    writeOnce(join(this.ledger.folder, '.gitattributes'), '* -text\n', { flush: false });
    const isClaimed = new Entry(`${this.folder}/${number}`, number).addDocument(CLAIM, claim);
    syncFolder(this.folder);
    this.refresh();
    return isClaimed ? this.entries.find((entry) => entry.number === number) : undefined;
  }

  private createProvenance(): Provenance {
    const { clone } = this.ledger;
    if (!clone.isInGit) return {};
    return { clone: clone.createId(), after: this.entries.map(({ number }) => number) };
  }

  /** Marks the slot as being worked on, until released or until this process ends. */
  lock(): Release | undefined {
    const release = tryLock(`${this.workFolder}.lock`);
    this.refresh();
    return release;
  }

  refresh(): void {
    this.listing = undefined;
  }
}

/** The append-only store of paid evidence. */
export class Ledger {
  readonly clone: LedgerClone;
  private readonly slots = new Map<string, Slot>();

  constructor(
    readonly folder: string,
    /** Holds the locks and the work in progress. */
    readonly runningFolder: string,
  ) {
    this.clone = new LedgerClone(folder, join(runningFolder, 'clone-id'));
  }

  slot(name: string): Slot {
    const slot = this.slots.get(name) ?? new Slot(name, this);
    this.slots.set(name, slot);
    return slot;
  }

  /** An unnumbered entry, for what several slots refer to. */
  sharedEntry(path: string): Entry {
    return new Entry(`${this.folder}/${path}`);
  }

  children(path: string): string[] {
    return listFolder(`${this.folder}/${path}`).sort();
  }
}

function syncFolder(path: string): void {
  const folder = openSync(path, 'r');
  fsyncSync(folder);
  closeSync(folder);
}
