import { sha256 } from '../../cache/digest.ts';
import { changedInputs, type Inputs, type Key } from '../../cache/key.ts';
import type { Entry } from '../../cache/ledger.ts';
import { CONTROLS } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { memoize } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import { type Attempt, type Claim, FILES } from './documents.ts';
import { upgradedInputs } from './exact-digests.ts';
import { findKeptWork, type KeptWork } from './kept-work.ts';
import { readableText } from './patch-bytes.ts';

export interface RecordedAttempt {
  entry: Entry;
  attempt: Attempt;
}

/** Which of a cell's attempts counts now. */
export type AttemptStatus =
  | ({ status: 'usable' | 'interrupted' | 'pending' | 'running' } & RecordedAttempt)
  | ({ status: 'stale'; changed: string[] } & RecordedAttempt)
  | ({ status: 'unstored'; work: KeptWork } & RecordedAttempt)
  | { status: 'damaged'; entry: Entry };

/**
 * The one place that decides whether an attempt is current. `inputsFor` gives what its key should
 * be today.
 */
export function readAttemptStatus(
  cell: Cell,
  inputsFor: (recorded: RecordedAttempt) => Inputs,
): AttemptStatus | undefined {
  return chooseAttempt(cell, (recorded) => {
    const then = upgradedInputs(cell.candidate, recorded.entry, recorded.attempt);
    return [...changedInputs(then, inputsFor(recorded)), ...raisedCaps(cell, recorded.attempt)];
  });
}

/** The attempt that would count if no input had changed since. A trend compares those. */
export function readAttemptAsMade(cell: Cell): AttemptStatus | undefined {
  return chooseAttempt(cell, () => []);
}

type FindChanges = (recorded: RecordedAttempt) => string[];

function chooseAttempt(cell: Cell, findChanges: FindChanges): AttemptStatus | undefined {
  const entries = cell.slot.entries;
  const newestFirst = entries.map((entry) => classify(cell, entry, findChanges)).reverse();
  const first = (...statuses: AttemptStatus['status'][]): AttemptStatus | undefined =>
    newestFirst.find(({ status }) => statuses.includes(status));
  // A damaged entry may be the current one, so it must not be paid for again. A note never outranks
  // real work.
  const complete = newestFirst.filter(({ status }) => status === 'usable' || status === 'damaged');
  const best =
    first('running', 'unstored') ??
    earliestUnreplaced(complete) ??
    first('interrupted') ??
    first('pending');
  return (
    best ?? newestFirst.find((one) => one.status === 'stale' && one.attempt.ended !== 'pending')
  );
}

/** A later attempt replaces an earlier one only if it was made in view of it. */
function earliestUnreplaced(newestFirst: AttemptStatus[]): AttemptStatus | undefined {
  return newestFirst.findLast(
    (one) => !newestFirst.some((other) => other !== one && other.entry.follows(one.entry)),
  );
}

function classify(cell: Cell, entry: Entry, findChanges: FindChanges): AttemptStatus {
  const attempt = readAttempt(entry);
  if (!attempt) return { status: 'damaged', entry };
  const recorded = { entry, attempt };
  if (isUnfinished(entry) && cell.slot.isLocked) return { status: 'running', ...recorded };
  // Even with other inputs now, no new drive may take its place before it is stored.
  const work = isUnfinished(entry) && findKeptWork(cell.slot, entry);
  if (work)
    return { status: 'unstored', work, entry, attempt: { ...attempt, ...work.endings?.withPatch } };
  const changed = findChanges(recorded);
  if (changed.length > 0) return { status: 'stale', changed, ...recorded };
  if (attempt.ended === 'pending') return { status: 'pending', ...recorded };
  const isUsable = attempt.ended !== 'interrupted' || entry.document(FILES.accepted) !== undefined;
  return { status: isUsable ? 'usable' : 'interrupted', ...recorded };
}

export function isUnfinished(entry: Entry): boolean {
  return !entry.names.includes(FILES.attempt);
}

/** Undefined if the entry is not as bakeoff wrote it. */
export function readAttempt(entry: Entry): Attempt | undefined {
  if (!isUnfinished(entry)) return verifiedAttempt(entry);
  const claim = entry.claim<Claim>();
  const reason = 'bakeoff ended before the drive did';
  return (
    claim && { ...claim, ended: 'interrupted', reason, seconds: null, usage: null, patch: null }
  );
}

const SHORT_PATCH_BYTES = 4096;
const shortPatches = new WeakMap<Entry, string>();

const verifiedAttempt = memoize((entry: Entry): Attempt | undefined => {
  const attempt = entry.document<Attempt>(FILES.attempt);
  if (!attempt?.patch) return attempt;
  const patch = entry.bytes(FILES.patch);
  if (!patch || sha256(patch) !== attempt.patch) return undefined;
  if (patch.length <= SHORT_PATCH_BYTES) shortPatches.set(entry, readableText(patch));
  return attempt;
});

/** A report checks every patch and then shows it, so a short one is kept from that check. */
export function readPatchText(entry: Entry): string {
  return shortPatches.get(entry) ?? readableText(entry.bytes(FILES.patch) ?? Buffer.alloc(0));
}

/** An attempt that a cap cut short says nothing of what the agent does with a higher one. */
function raisedCaps({ candidate }: Cell, { ended, caps }: Attempt): string[] {
  if (ended === 'timeout' && candidate.timeoutMs / 1000 > caps.timeout_s) return ['timeout'];
  if (ended === 'budget' && (candidate.maxCostUsd ?? Infinity) > (caps.cost_usd ?? Infinity))
    return ['max_cost_usd'];
  return [];
}

export function describeDrive(stored: AttemptStatus): string {
  return 'attempt' in stored ? `${stored.attempt.ended}, ${stored.attempt.reason}` : stored.status;
}

/** Why the candidate's other drives should not start, if this one shows that. */
export function stopReasonOf(stored: AttemptStatus): string | undefined {
  if (stored.status !== 'pending' && stored.status !== 'interrupted') return undefined;
  return stored.status === 'pending' || stored.attempt.recurs ? stored.attempt.reason : undefined;
}

export type UsableAttempt = AttemptStatus & RecordedAttempt;

export function readStoredAttempt(cell: Cell, key: Key): AttemptStatus {
  const stored = readAttemptStatus(cell, () => key.inputs);
  if (!stored) throw new Error(`The attempt of ${cell.name} was not stored.`);
  return stored;
}

/** How many cells of a bug hold an attempt by an agent or a person, and so rest on its ticket. */
export function countAttemptedCells({ bench: { ledger }, name }: Bug): number {
  const keys = ledger
    .children(name)
    .filter((key) => !key.startsWith('_') && !CONTROLS.includes(key));
  return keys.flatMap((key) => ledger.children(`${name}/${key}`)).length;
}
