// A run that looks at its results to decide when to stop spoils a p-value, so reports must know.

import { digestOf } from '../../../cache/digest.ts';
import type { Entry } from '../../../cache/ledger.ts';
import type { Candidate } from '../../bench/candidates.ts';
import { type Cell, cellOf, type RoundChoice, roundOf } from '../../bench/cell.ts';
import { groupBy } from '../../bench/maps.ts';
import type { Bug, Project } from '../../bench/project.ts';
import { readCellState } from '../../evidence/cell-state.ts';

interface PlannedCell {
  bug: string;
  candidate: string;
  trial: number;
  round?: string;
}

function plansOf({ bench, id }: Project): Entry {
  return bench.ledger.sharedEntry(`${id}/_until-decided`);
}

/** Stores which cells a run may drive, before it starts. */
export function recordPlannedCells(planned: Cell[]): void {
  for (const [project, own] of groupBy(planned, ({ bug }) => bug.project)) {
    const cells = own.map(
      ({ bug, candidate, trial, round }): PlannedCell => ({
        bug: bug.id,
        candidate: candidate.key,
        trial,
        ...(round && { round }),
      }),
    );
    plansOf(project).addDocument(`${digestOf(cells)}.json`, { cells });
  }
}

/** How many cells of these bugs and candidates such runs planned, and nobody has driven since. */
export function countSkippedCells(
  bugs: Bug[],
  candidates: Candidate[],
  roundFor: RoundChoice,
): number {
  const skipped = new Set<string>();
  for (const [project, own] of groupBy(bugs, (bug) => bug.project)) {
    const byId = new Map(own.map((bug) => [bug.id, bug]));
    for (const planned of readPlannedCells(project)) {
      const bug = byId.get(planned.bug);
      const candidate = candidates.find(({ key }) => key === planned.candidate);
      const cell = bug && candidate && cellOf(bug, candidate, planned.trial, planned.round);
      const isReported = cell && roundOf(cell) === roundFor(cell.bug, cell.candidate);
      if (isReported && isUndriven(cell)) skipped.add(cell.name);
    }
  }
  return skipped.size;
}

function isUndriven(cell: Cell): boolean {
  const { needsDrive, state } = readCellState(cell);
  return needsDrive && (state === 'unprepared' || state === 'stale');
}

function readPlannedCells(project: Project): PlannedCell[] {
  const plans = plansOf(project);
  return plans.names.flatMap((name) => plans.document<{ cells: PlannedCell[] }>(name)?.cells ?? []);
}
