import { closeSync, fsyncSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { quickHash } from './digest.ts';
import { type Content, listFolder, readBytes, readText, writeOnce } from './files.ts';
import { isLocked, type Release, tryLock } from './lock.ts';
import { seal, unseal } from './sealed.ts';

/** The version of what the ledger stores. Every document carries it. */
const FORMAT = 1;

const CLAIM = 'claim.json';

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
      const fields = unseal<{ format: number }>(readText(this.pathOf(name)));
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

  bytes(name: string): Buffer | undefined {
    return readBytes(this.pathOf(name));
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

/** The entries of one cell, such as "calc/b1/mine/t1", numbered from 1. */
export class Slot {
  private listing: Entry[] | undefined;

  constructor(
    readonly name: string,
    private readonly ledger: { folder: string; runningFolder: string },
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

  /** Opens entry `number`. Of all processes that ever try, exactly one succeeds. */
  claim(number: number, claim: object): Entry | undefined {
    // Evidence is checked by digest, so git must not convert its line ends.
    writeOnce(join(this.ledger.folder, '.gitattributes'), '* -text\n', { flush: false });
    const isClaimed = new Entry(`${this.folder}/${number}`, number).addDocument(CLAIM, claim);
    syncFolder(this.folder);
    this.refresh();
    return isClaimed ? this.entries.find((entry) => entry.number === number) : undefined;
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
  private readonly slots = new Map<string, Slot>();

  constructor(
    readonly folder: string,
    /** Holds the locks and the work in progress. */
    readonly runningFolder: string,
  ) {}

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
