import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseJsonLine } from '../../adapters/text/lines.ts';
import { readText } from '../../cache/files.ts';
import type { Entry, Slot } from '../../cache/ledger.ts';
import { shownPath } from '../bench/bench.ts';
import type { Cell } from '../bench/cell.ts';
import type { Claim, Result } from './documents.ts';

/** Says where an agent's workspace is. The name is that of format 1. */
export const WORKSPACE_FILE = 'desk.json';

const NOTE_FILE = 'note';
const NOTE_BYTES = 65_536;

/** How a drive ended. That can depend on whether it left a patch, which is known only later. */
export interface Endings {
  withPatch: Result;
  withoutPatch: Result;
}

/** What is known of a drive between its agent's exit and its stored attempt. */
export interface WorkNote {
  /** Absent if the agent was not seen to end. */
  endings?: Endings;
  /** Why the attempt could not be stored, when that was last tried. */
  fault?: string;
}

/** Paid work that is not in the ledger yet: in a workspace of this machine, or with a worker. */
export interface KeptWork extends WorkNote {
  place: 'workspace' | 'worker';
}

/** For an entry that has no attempt yet. */
export function findKeptWork(slot: Slot, entry: Entry): KeptWork | undefined {
  if (entry !== slot.lastOwnEntry) return undefined;
  if (existsSync(join(slot.workFolder, WORKSPACE_FILE)))
    return { place: 'workspace', ...readNote(slot) };
  return entry.claim<Claim>()?.order ? { place: 'worker' } : undefined;
}

/** Takes the note's room before the agent starts, so that it can be written on a full disk. */
export function reserveNote(slot: Slot): void {
  writeFileSync(join(slot.workFolder, NOTE_FILE), '\n'.repeat(NOTE_BYTES));
}

export function readNote(slot: Slot): WorkNote {
  const [line = ''] = readText(join(slot.workFolder, NOTE_FILE))?.split('\n', 1) ?? [];
  return parseJsonLine<WorkNote>(line) ?? {};
}

/** It never throws, since the attempt may yet be stored without it. */
export function addToNote(slot: Slot, more: WorkNote): void {
  // Where a file cannot be overwritten in place, emptying it first frees its room.
  for (const flag of ['r+', 'w']) {
    try {
      const line = JSON.stringify({ ...readNote(slot), ...more });
      writeFileSync(join(slot.workFolder, NOTE_FILE), `${line}\n`, { flag });
      return;
    } catch {}
  }
}

export function describeUnstored({ bench, slot }: Cell, fault: string): string {
  const folder = shownPath(bench, slot.workFolder);
  return [
    `The agent's work is kept, but its patch could not be stored: ${fault}`,
    'Fix that and run again, which stores it for free.',
    `To give the work up and drive the cell again, delete ${folder}.`,
  ].join('\n');
}

export function describeUncollected({ bench }: Cell, entry: Entry): string {
  return [
    'A worker has this drive. Run with --queue to collect it, for free.',
    `To give it up and drive the cell again, move ${shownPath(bench, entry.folder)} away.`,
  ].join('\n');
}
