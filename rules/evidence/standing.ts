import { sha256 } from '../../cache/digest.ts';
import type { Entry } from '../../cache/ledger.ts';
import { changedInputs, type Inputs } from '../../pipeline/key.ts';
import type { Cell } from '../bench/cell.ts';
import { remember } from '../bench/remember.ts';
import { type Attempt, type Claim, FILES } from './documents.ts';

export interface Recorded {
  entry: Entry;
  attempt: Attempt;
}

/** Which of a cell's attempts speaks for it now. */
export type Standing =
  | ({ status: 'usable' | 'interrupted' | 'pending' | 'running' } & Recorded)
  | ({ status: 'stale'; changed: string[] } & Recorded)
  | { status: 'damaged'; entry: Entry };

/** The one place that decides whether an attempt is current. `inputsFor` gives what its key should be today. */
export function standingOf(
  cell: Cell,
  inputsFor: (recorded: Recorded) => Inputs,
): Standing | undefined {
  const entries = cell.bug.project.bench.ledger.entries(cell.name);
  const newestFirst = entries.map((entry) => classify(cell, entry, inputsFor)).reverse();
  const first = (...statuses: Standing['status'][]): Standing | undefined =>
    newestFirst.find(({ status }) => statuses.includes(status));
  // A damaged entry may be the current one, so it must not be paid for again. A note never outranks real work.
  const best =
    first('running') ?? first('usable', 'damaged') ?? first('interrupted') ?? first('pending');
  return (
    best ?? newestFirst.find((one) => one.status === 'stale' && one.attempt.ended !== 'pending')
  );
}

function classify(cell: Cell, entry: Entry, inputsFor: (recorded: Recorded) => Inputs): Standing {
  const attempt = attemptIn(entry);
  if (!attempt) return { status: 'damaged', entry };
  const recorded = { entry, attempt };
  if (isUnfinished(entry) && cell.bug.project.bench.ledger.isHeld(cell.name))
    return { status: 'running', ...recorded };
  const changed = [
    ...changedInputs(attempt.key.inputs, inputsFor(recorded)),
    ...raisedCaps(cell, attempt),
  ];
  if (changed.length > 0) return { status: 'stale', changed, ...recorded };
  if (attempt.ended === 'pending') return { status: 'pending', ...recorded };
  const isUsable = attempt.ended !== 'interrupted' || entry.document(FILES.accepted) !== undefined;
  return { status: isUsable ? 'usable' : 'interrupted', ...recorded };
}

export function isUnfinished(entry: Entry): boolean {
  return !entry.names.includes(FILES.attempt);
}

/** Undefined if the entry is not as bakeoff wrote it. */
export function attemptIn(entry: Entry): Attempt | undefined {
  if (!isUnfinished(entry)) return verifiedAttempt(entry);
  const claim = entry.claim<Claim>();
  const reason = 'bakeoff ended before the drive did';
  return (
    claim && { ...claim, ended: 'interrupted', reason, seconds: null, usage: null, patch: null }
  );
}

const verifiedAttempt = remember((entry: Entry): Attempt | undefined => {
  const attempt = entry.document<Attempt>(FILES.attempt);
  if (!attempt?.patch) return attempt;
  const patch = entry.bytes(FILES.patch);
  return patch && sha256(patch) === attempt.patch ? attempt : undefined;
});

/** An attempt that a cap cut short says nothing of what the agent does with a higher one. */
function raisedCaps({ candidate }: Cell, { ended, caps }: Attempt): string[] {
  if (ended === 'timeout' && candidate.timeoutMs / 1000 > caps.timeout_s) return ['timeout'];
  if (ended === 'budget' && (candidate.maxCostUsd ?? Infinity) > (caps.cost_usd ?? Infinity))
    return ['max_cost_usd'];
  return [];
}
