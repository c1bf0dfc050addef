import { isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { groupBy } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import { type Evidence, readEvidence } from '../evidence/cell-state.ts';
import type { BugRow } from './bug-row.ts';
import { readBugRow } from './bug-row.ts';
import { conclusionOf, type Pair, pairsOf } from './compare.ts';
import { type Figures, figuresOf, rollupOf } from './figures.ts';
import type { TrialsByBug } from './rates.ts';
import { trialsByBug } from './rates.ts';
import { resultOf } from './results.ts';
import { findSaturation } from './saturation.ts';
import { recordedCells, type Scope } from './scope.ts';
import { powerSentence } from './statistics.ts';

/** All that the reports say. It is summary.json as it stands. */
export interface Summary {
  project: string;
  headline: string;
  verdict: string;
  power: string;
  /** What is wrong with the bench as a whole. */
  warnings: string[];
  /** Agents by their rate, and then the controls. */
  ranking: string[];
  rollup: { by_candidate: Record<string, Figures> };
  pairs: Pair[];
  bugs: BugRow[];
  /** The scored and pending cells, each as in its result file. */
  cells: object[];
  /** The cells that are outside every rate. */
  unscored: { bug: string; candidate: string; trial: number; state: string; changed: string[] }[];
}

export interface Report {
  summary: Summary;
  cells: Cell[];
  evidence: Evidence[];
  byBug: Map<Bug, Evidence[]>;
}

export function readReport(scope: Scope): Report {
  const cells = recordedCells(scope);
  const evidence = cells.flatMap((cell) => readEvidence(cell) ?? []);
  const byBug = groupBy(evidence, ({ cell }) => cell.bug);
  const rows = new Map([...byBug].map(([bug, own]) => [bug, readBugRow(bug, own)]));
  const byCandidate = groupBy(evidence, ({ cell }) => cell.candidate);
  const ranked = [...groupBy(cells, (cell) => cell.candidate)].map(([candidate, own]) => {
    const ownEvidence = byCandidate.get(candidate) ?? [];
    return {
      candidate,
      key: candidate.key,
      figures: figuresOf(candidate, own, ownEvidence, rows),
      trialCounts: trialsByBug(ownEvidence),
    };
  });
  const sortKey = ({ candidate, figures }: (typeof ranked)[number]): number =>
    (figures.rate ?? -1) - (isControl(candidate) ? 3 : 0);
  ranked.sort((left, right) => sortKey(right) - sortKey(left) || (left.key < right.key ? -1 : 1));

  const rated = ranked.filter(
    ({ candidate, figures }) => !isControl(candidate) && figures.rate !== null,
  );
  const pairs = pairsOf(
    rated.map(({ key, trialCounts }): [string, TrialsByBug] => [key, trialCounts]),
  );
  const project = scope.matrix.project.id;
  const summary: Summary = {
    project,
    headline: headlineOf(project, evidence),
    verdict: conclusionOf(
      rated.map(({ key }) => key),
      pairs,
    ),
    power: powerSentence(byBug.size, rated.length),
    warnings: [findSaturation(evidence, rows) ?? []].flat(),
    ranking: ranked.map(({ key }) => key),
    rollup: {
      by_candidate: Object.fromEntries(ranked.map(({ key, figures }) => [key, figures])),
    },
    pairs,
    bugs: [...rows.values()],
    cells: evidence.flatMap((one) => resultOf(one) ?? []),
    unscored: evidence.filter(({ quality }) => !quality).map(unscoredRow),
  };
  return { summary, cells, evidence, byBug };
}

function headlineOf(project: string, evidence: Evidence[]): string {
  const { solved, attempted, pending } = rollupOf(evidence);
  const pendingNote = pending ? `; ${pending} pending` : '';
  return `${project} bake-off: ${solved}/${attempted} attempted solved${pendingNote}`;
}

function unscoredRow({ cell, state, changed }: Evidence): Summary['unscored'][number] {
  return { bug: cell.bug.id, candidate: cell.candidate.key, trial: cell.trial, state, changed };
}
