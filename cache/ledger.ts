import { closeSync, fsyncSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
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

/** The append-only store of paid evidence. A slot, such as "calc/b1/mine/t1", holds entries numbered from 1. */
export class Ledger {
  private readonly slots = new Map<string, Entry[]>();
  private readonly shared = new Map<string, Entry>();

  constructor(
    readonly folder: string,
    /** Holds what only matters while a slot is worked on: its lock, and work that a crash must not lose. */
    private readonly runningFolder: string,
  ) {}

  /** Oldest first. */
  entries(slot: string): Entry[] {
    let entries = this.slots.get(slot);
    if (!entries) {
      const names = listFolder(`${this.folder}/${slot}`).filter((name) => /^\d+$/.test(name));
      const numbers = names.map(Number).sort((left, right) => left - right);
      entries = numbers.map((number) => new Entry(`${this.folder}/${slot}/${number}`, number));
      entries = entries.filter((entry) => entry.names.some((name) => !name.startsWith('.')));
      this.slots.set(slot, entries);
    }
    return entries;
  }

  /** An unnumbered entry, for what several slots refer to. */
  common(path: string): Entry {
    const entry = this.shared.get(path) ?? new Entry(`${this.folder}/${path}`);
    this.shared.set(path, entry);
    return entry;
  }

  children(path: string): string[] {
    return listFolder(`${this.folder}/${path}`).sort();
  }

  nextNumber(slot: string): number {
    return (this.entries(slot).at(-1)?.number ?? 0) + 1;
  }

  /** Opens entry `number`. Of all processes that ever try, exactly one succeeds. */
  claim(slot: string, number: number, claim: object): Entry | undefined {
    // Evidence is checked by digest, so git must not convert its line ends.
    writeOnce(join(this.folder, '.gitattributes'), '* -text\n', { flush: false });
    const entry = new Entry(`${this.folder}/${slot}/${number}`, number);
    const claimed = entry.addDocument(CLAIM, claim);
    syncFolder(dirname(entry.folder));
    this.refresh(slot);
    return claimed ? this.entries(slot).find((found) => found.number === number) : undefined;
  }

  /** Marks a slot as being worked on, until released or until this process ends. */
  hold(slot: string): Release | undefined {
    const release = tryLock(`${this.workFolder(slot)}.lock`);
    this.refresh(slot);
    return release;
  }

  isHeld(slot: string): boolean {
    return isLocked(`${this.workFolder(slot)}.lock`);
  }

  workFolder(slot: string): string {
    return join(this.runningFolder, quickHash(slot));
  }

  refresh(slot: string): void {
    this.slots.delete(slot);
  }
}

function syncFolder(path: string): void {
  const folder = openSync(path, 'r');
  fsyncSync(folder);
  closeSync(folder);
}
