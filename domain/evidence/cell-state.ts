import type { Entry } from '../../cache/ledger.ts';
import { shownPath } from '../bench/bench.ts';
import { isControl, MANUAL } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { isUnfinished, readAttemptStatus } from './attempts.ts';
import type { Attempt, Quality, Verdict } from './documents.ts';
import { expectedInputs } from './drive-key.ts';
import { describeUncollected, describeUnstored, type KeptWork } from './kept-work.ts';
import { bestVerdict, changedSince } from './verdicts.ts';

export type State =
  | 'unprepared'
  | 'ready'
  | 'blocked'
  | 'running'
  | 'interrupted'
  | 'pending'
  | 'scored'
  | 'stale'
  | 'error';

export interface CellState {
  cell: Cell;
  state: State;
  quality: Quality | 'pending' | null;
  /** The inputs or outputs that differ. */
  changed: string[];
  detail: string;
  /** Whether it takes a drive to get a result, as against free work. */
  needsDrive: boolean;
  /** The state by the ledger and the manifests alone. Undefined if there is no attempt. */
  storedState?: State;
  entry?: Entry;
  attempt?: Attempt;
  verdict?: Verdict;
}

/** The state of a cell that has an entry in the ledger. Reports are made of nothing else. */
export type Evidence = CellState & { entry: Entry };

/** What the graph found of a cell on this machine. */
export interface GraphFindings {
  isPrepared?: boolean;
  /** Why its bug is not armed. */
  bugProblem?: string;
  /** Why it may not be driven, such as an audit finding. */
  driveObstacle?: string;
  driveError?: string;
  scoreError?: string;
  /** The inputs that changed since it was prepared and audited, and since it was scored. */
  changedSincePrepared?: string[];
  changedSinceScored?: string[];
  isResultFileEdited?: boolean;
}

export const RESULT_FILE = 'result file';

const SCORE_AGAIN = 'to be scored again, for free';

const EDITED_RESULT_FILE: Partial<CellState> = {
  state: 'stale',
  quality: null,
  changed: [RESULT_FILE],
  detail: 'its result file is edited or missing',
};

/**
 * The one function that gives a cell's state. Reports pass no findings, so that the same evidence
 * gives the same report anywhere. No fault of this machine takes a stored verdict away, so no
 * command calls a cell blocked that a report counts.
 */
export function readCellState(cell: Cell, graph: GraphFindings = {}): CellState {
  const stored = readStoredState(cell);
  const change = stored.needsDrive ? beforeDrive(stored, graph) : afterDrive(stored, graph);
  const state = { ...stored, storedState: stored.entry && stored.state, ...change };
  const isEdited = state.quality !== null && graph.isResultFileEdited;
  return isEdited ? { ...state, ...EDITED_RESULT_FILE } : state;
}

export function readEvidence(cell: Cell): Evidence | undefined {
  const state = readCellState(cell);
  return state.entry && (state as Evidence);
}

function readStoredState(cell: Cell): CellState {
  const empty: CellState = {
    cell,
    state: 'unprepared',
    quality: null,
    changed: [],
    detail: '',
    needsDrive: true,
  };
  const stored = readAttemptStatus(cell, (recorded) => expectedInputs(cell, recorded));
  if (!stored) return empty;
  if (stored.status === 'damaged') {
    const detail = describeDamage(shownPath(cell.bench, stored.entry.folder));
    return { ...empty, entry: stored.entry, state: 'error', detail, needsDrive: false };
  }
  const { entry, attempt } = stored;
  const base = { ...empty, entry, attempt, detail: attempt.reason };
  switch (stored.status) {
    case 'usable':
      return { ...base, needsDrive: false, ...readVerdictState(cell, entry) };
    case 'running':
      return { ...base, needsDrive: false, state: 'running', detail: 'being driven now' };
    case 'unstored':
      return { ...base, ...stateOfKeptWork(cell, entry, stored.work) };
    case 'stale':
      return {
        ...base,
        state: 'stale',
        changed: stored.changed,
        detail: 'the attempt was made with other inputs',
      };
    case 'pending':
      return { ...base, state: 'pending', quality: 'pending' };
    case 'interrupted':
      return { ...base, state: 'interrupted' };
  }
}

function stateOfKeptWork(cell: Cell, entry: Entry, work: KeptWork): Partial<CellState> {
  const error = { state: 'error', needsDrive: false } as const;
  if (work.place === 'worker') return { ...error, detail: describeUncollected(cell, entry) };
  if (work.fault) return { ...error, detail: describeUnstored(cell, work.fault) };
  if (!work.endings) return { state: 'interrupted' };
  const detail = 'driven, and its patch is to be stored at the next run, for free';
  return { state: 'stale', changed: ['attempt'], detail, needsDrive: false };
}

function describeDamage(folder: string): string {
  const remedy = 'Restore it, or move it away to drive the cell again.';
  return `${folder} is not as bakeoff wrote it. ${remedy}`;
}

function readVerdictState({ bug }: Cell, entry: Entry): Partial<CellState> {
  const verdict = bestVerdict(bug, entry);
  if (!verdict)
    return { state: 'stale', changed: ['attempt'], detail: 'driven, and not scored yet' };
  const changed = changedSince(bug, verdict);
  if (changed.length > 0) return { state: 'stale', changed, detail: SCORE_AGAIN };
  const { quality, reason } = verdict;
  return { state: quality ? 'scored' : 'error', quality, detail: reason, verdict };
}

function afterDrive(
  { state, entry, attempt }: CellState,
  graph: GraphFindings,
): Partial<CellState> {
  const { bugProblem, scoreError, changedSinceScored: changed = [] } = graph;
  if (!entry || !attempt || isUnfinished(entry)) return {};
  if (state === 'scored') {
    return changed.length > 0
      ? { state: 'stale', quality: null, changed, detail: SCORE_AGAIN }
      : {};
  }
  if (bugProblem) return { state: 'blocked', detail: bugProblem };
  return scoreError
    ? {
        state: 'error',
        changed: [],
        detail: `${scoreError}\nRun "bakeoff score" to try again, for free.`,
      }
    : {};
}

function beforeDrive({ state }: CellState, graph: GraphFindings): Partial<CellState> {
  const { driveError, changedSincePrepared: changed = [] } = graph;
  if (state === 'interrupted') return {};
  if (driveError) return { state: 'error', quality: null, changed: [], detail: driveError };
  if (state === 'pending') return {};
  const obstacle = graph.bugProblem ?? graph.driveObstacle;
  if (obstacle) return { state: 'blocked', detail: obstacle };
  if (state === 'stale') return {};
  if (changed.length > 0)
    return { state: 'stale', changed, detail: 'to be prepared again, for free' };
  return graph.isPrepared ? { state: 'ready' } : {};
}

/** Whether a real model was behind the attempt, or was meant to be. */
export function isLive({ cell, attempt }: CellState): boolean {
  return !isControl(cell.candidate) && !cell.candidate.rehearsal && !attempt?.rehearsal;
}

/** A person drives this cell, and has not handed in a tree yet. */
export function awaitsImport(cell: Cell): boolean {
  return cell.candidate.agent === MANUAL && readCellState(cell).needsDrive;
}
