import type { LeftOut } from '../../adapters/git/capture/left-out.ts';
import type { Capture } from '../../adapters/git/capture.ts';
import { sha256 } from '../../cache/digest.ts';
import type { Entry } from '../../cache/ledger.ts';
import { type Cell, labelOf } from '../bench/cell.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { type Attempt, type Claim, FILES, type Result } from '../evidence/documents.ts';
import { driveKey } from '../evidence/drive-key.ts';
import type { SafeCapture } from './safe-patch.ts';

const MAX_LISTED = 50;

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

/** What an attempt stores of the things that its patch lacks. */
export function leftOutFields(
  all: LeftOut[],
): Pick<Result, 'left_out' | 'left_out_reasons' | 'left_out_more'> {
  if (all.length === 0) return { left_out: [] };
  const listed = chooseListed(all);
  return {
    left_out: listed.map(({ path }) => path),
    left_out_reasons: Object.fromEntries(listed.map(({ path, reason }) => [path, reason])),
    ...(all.length > listed.length ? { left_out_more: all.length - listed.length } : {}),
  };
}

/** Takes from each reason in turn, so that many entries of one kind do not hide another. */
function chooseListed(all: LeftOut[]): LeftOut[] {
  const counts = new Map<string, number>();
  const ranked = all.map((entry) => {
    const rank = counts.get(entry.reason) ?? 0;
    counts.set(entry.reason, rank + 1);
    return { entry, rank };
  });
  ranked.sort((one, other) => one.rank - other.rank);
  const chosen = new Set(ranked.slice(0, MAX_LISTED).map(({ entry }) => entry));
  return all.filter((entry) => chosen.has(entry));
}
