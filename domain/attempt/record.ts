import type { Capture } from '../../adapters/git/capture.ts';
import { sha256 } from '../../cache/digest.ts';
import type { Entry } from '../../cache/ledger.ts';
import { type Cell, labelOf } from '../bench/cell.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { type Attempt, type Claim, FILES, type Result } from '../evidence/documents.ts';
import { driveKey } from '../evidence/drive-key.ts';
import { leftOutFields } from './left-out.ts';
import type { SafeCapture } from './safe-patch.ts';

export const NO_CHANGE: Capture = { patch: Buffer.alloc(0) };

export function claimOf(
  cell: Cell,
  resolved: ResolvedBug,
  details: Pick<Claim, 'origin'> & Partial<Claim>,
): Claim {
  const { candidate } = cell;
  return {
    key: driveKey(cell, resolved),
    commits: resolved.commits,
    started_at: new Date().toISOString(),
    rehearsal: candidate.rehearsal,
    isolation: 'none',
    network: candidate.network,
    price: candidate.price,
    caps: { cost_usd: candidate.maxCostUsd ?? null, timeout_s: candidate.timeoutMs / 1000 },
    variables: [],
    waivers: [],
    ...details,
  };
}

/** Works on a cell that no other process is working on. */
export async function withCellLock<Value>(cell: Cell, work: () => Promise<Value>): Promise<Value> {
  const release = cell.slot.lock();
  if (!release) throw new Error(`Another bakeoff is driving ${labelOf(cell)}. Wait for it to end.`);
  try {
    return await work();
  } finally {
    release();
    cell.slot.refresh();
  }
}

/** Writes the durable claim. An approval names one `nextNumber`, so none starts two agents. */
export function openEntry(cell: Cell, claim: Claim, number?: number, prompt?: string): Entry {
  const entry = cell.slot.claim(number ?? cell.slot.nextNumber, claim);
  if (!entry)
    throw new Error(`Another bakeoff has just driven ${labelOf(cell)}, so this one did not.`);
  if (prompt) entry.add(FILES.prompt, prompt);
  return entry;
}

/** attempt.json goes last: an entry that has it is whole. */
export function closeEntry(entry: Entry, claim: Claim, result: Result, capture: SafeCapture): void {
  entry.add(FILES.patch, capture.patch);
  // A patch that was stored before a crash stays as it is.
  const patch = sha256(entry.bytes(FILES.patch) ?? capture.patch);
  const attempt: Attempt = { ...claim, ...result, patch };
  if (capture.leftOut) Object.assign(attempt, leftOutFields(capture.leftOut));
  if (capture.keptIn) attempt.set_aside = capture.keptIn;
  if (capture.exactPatch) attempt.exact_patch = capture.exactPatch;
  entry.addDocument(FILES.attempt, attempt);
}

/**
 * An attempt that launched nothing: a control, an import or a pending note. Call it while holding
 * the cell.
 */
export function recordWithoutLaunch(
  cell: Cell,
  claim: Claim,
  result: Pick<Result, 'ended' | 'reason'>,
  capture: SafeCapture,
): void {
  closeEntry(openEntry(cell, claim), claim, { ...result, seconds: null, usage: null }, capture);
}
