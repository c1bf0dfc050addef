import { type Candidate, isControl } from '../../bench/candidates.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Evidence } from '../../evidence/cell-state.ts';
import { type Diagnosis, readDiagnosis } from './cause.ts';
import { CAUSE_ADVICE, CAUSE_LABELS, CAUSES, type Cause } from './causes.ts';
import { type Contrast, contrastAttempts } from './contrast.ts';
import { findWeakFolders, type WeakFolder } from './folders.ts';
import { findRecurringErrors, type RecurringError } from './recurring.ts';
import { isScored, type Scored } from './stored.ts';
import { findSuspectTasks, type SuspectTask } from './suspects.ts';

/** Why agents fail. Controls are left out, and a list is empty where there is too little to say. */
export interface Why {
  scored: number;
  unsolved: number;
  /** The commonest first. */
  causes: CauseGroup[];
  by_candidate: Record<string, CauseGroup[]>;
  recurring_errors: RecurringError[];
  solved_against_failed: Contrast[];
  worst_folders: WeakFolder[];
  suspect_tasks: SuspectTask[];
}

/** Its evidence is that of one cell, of the commonest sort. */
export interface CauseGroup extends Diagnosis {
  label: string;
  count: number;
  advice: string;
  cells: UnsolvedCell[];
}

export interface UnsolvedCell extends Diagnosis {
  project: string;
  bug: string;
  candidate: string;
  trial: number;
}

/**
 * With `chosen`, it is about those candidates. The others still show how a task is solved, and that
 * it can be.
 */
export function readWhy(evidence: Evidence[], chosen?: Candidate[]): Why {
  const isChosen = ({ cell }: Scored): boolean =>
    chosen ? chosen.some(({ key }) => key === cell.candidate.key) : !isControl(cell.candidate);
  const scored = evidence.filter(isScored);
  const agents = scored.filter(({ cell }) => !isControl(cell.candidate));
  const own = scored.filter(isChosen);
  const unsolved = own.filter(({ quality }) => quality !== 'solved');
  const solved = agents.filter(({ quality }) => quality === 'solved');
  const cells = unsolved.flatMap(readUnsolvedCell);
  const byCandidate = [...groupBy(cells, ({ candidate }) => candidate)];
  const failedBugs = new Set(unsolved.map(({ cell }) => cell.bug));
  return {
    scored: own.length,
    unsolved: unsolved.length,
    causes: groupByCause(cells),
    by_candidate: Object.fromEntries(byCandidate.map(([key, its]) => [key, groupByCause(its)])),
    recurring_errors: findRecurringErrors(own),
    solved_against_failed: contrastAttempts(solved, unsolved),
    worst_folders: findWeakFolders(own),
    suspect_tasks: findSuspectTasks(agents.filter(({ cell }) => failedBugs.has(cell.bug))),
  };
}

function readUnsolvedCell(scored: Scored): UnsolvedCell[] {
  const { bug, candidate, trial } = scored.cell;
  const diagnosis = readDiagnosis(scored);
  const place = { project: bug.project.id, bug: bug.id, candidate: candidate.key, trial };
  return diagnosis ? [{ ...place, ...diagnosis }] : [];
}

function groupByCause(cells: UnsolvedCell[]): CauseGroup[] {
  const byCause = groupBy(cells, ({ cause }) => cause);
  const groups = CAUSES.flatMap((cause) => groupOf(cause, byCause.get(cause) ?? []));
  return groups.sort((left, right) => right.count - left.count);
}

function groupOf(cause: Cause, cells: UnsolvedCell[]): CauseGroup[] {
  const alike = [...groupBy(cells, (cell) => cell.public_evidence).values()];
  const example = alike.sort((left, right) => right.length - left.length)[0]?.[0];
  if (!example) return [];
  const { evidence, public_evidence } = example;
  const [label, advice] = [CAUSE_LABELS[cause], CAUSE_ADVICE[cause]];
  return [{ cause, label, count: cells.length, evidence, public_evidence, advice, cells }];
}
