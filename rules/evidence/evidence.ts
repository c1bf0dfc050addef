import type { Entry } from '../../cache/ledger.ts';
import type { Inputs } from '../../pipeline/key.ts';
import { shownPath } from '../bench/bench.ts';
import { type Candidate, missingPaths } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { remember } from '../bench/remember.ts';
import { driveInputs } from '../drive/key.ts';
import type { Attempt, Quality, Verdict } from './documents.ts';
import { type Recorded, standingOf } from './standing.ts';
import { bestVerdict, changedSince, isBaselineOf, verdictsIn } from './verdicts.ts';

/** What the ledger says of a cell, read with the manifests alone. Reports are made of nothing else. */
export interface Evidence {
  cell: Cell;
  state: 'running' | 'interrupted' | 'pending' | 'scored' | 'stale' | 'error';
  quality: Quality | 'pending' | null;
  changed: string[];
  detail: string;
  /** Whether mending it takes another drive, as against free work. */
  needsDrive: boolean;
  entry: Entry;
  attempt?: Attempt;
  verdict?: Verdict;
}

export function evidenceOf(cell: Cell): Evidence | undefined {
  const standing = standingOf(cell, (recorded) => expectedInputs(cell, recorded));
  if (!standing) return undefined;
  const base = { cell, entry: standing.entry, quality: null, changed: [], needsDrive: false };
  if (standing.status === 'damaged') {
    const folder = shownPath(cell.bug.project.bench, standing.entry.folder);
    const detail = `${folder} is not as bakeoff wrote it. Restore it, or move it away to drive the cell again.`;
    return { ...base, state: 'error', detail };
  }
  const { attempt } = standing;
  const undriven = { ...base, attempt, detail: attempt.reason, needsDrive: true };
  switch (standing.status) {
    case 'usable':
      return { ...base, attempt, ...judged(cell, standing.entry) };
    case 'stale':
      return {
        ...undriven,
        state: 'stale',
        changed: standing.changed,
        detail: 'the attempt was made with other inputs',
      };
    case 'running':
      return { ...base, attempt, state: 'running', detail: 'being driven now' };
    case 'pending':
      return { ...undriven, state: 'pending', quality: 'pending' };
    case 'interrupted':
      return { ...undriven, state: 'interrupted' };
  }
}

function judged(cell: Cell, entry: Entry): Pick<Evidence, 'state' | 'detail'> & Partial<Evidence> {
  const verdict = bestVerdict(cell.bug, entry);
  if (!verdict)
    return { state: 'stale', changed: ['attempt'], detail: 'driven, and not scored yet' };
  const changed = changedSince(cell.bug, verdict);
  if (changed.length > 0)
    return { state: 'stale', changed, detail: 'to be scored again, for free' };
  return {
    state: verdict.quality ? 'scored' : 'error',
    quality: verdict.quality,
    detail: verdict.reason,
    verdict,
  };
}

const lacksPaths = remember((candidate: Candidate): boolean => missingPaths(candidate).length > 0);

/** With no repository at hand, a tree is known by the commits that the attempt or one of its verdicts names. */
function expectedInputs(cell: Cell, { entry, attempt }: Recorded): Inputs {
  const { bug, candidate } = cell;
  const { inputs } = attempt.key;
  const named = [attempt, ...verdictsIn(entry)].map(({ commits }) => commits);
  const baseline = named.some((commits) => isBaselineOf(bug, commits))
    ? String(inputs.baseline)
    : '';
  const expected = driveInputs(
    cell,
    baseline,
    attempt.commits.fix.startsWith(bug.fixSha) ? attempt.commits.fix : '',
  );
  // A machine that only reads reports need not have the agents.
  return lacksPaths(candidate)
    ? { ...expected, mount: inputs.mount, files: inputs.files }
    : expected;
}
