import type { Count, Kind } from '../../manifest/types.ts';
import type { Candidate } from '../bench/candidates.ts';
import type { Bug } from '../bench/project.ts';
import type { Evidence } from '../evidence/cell-state.ts';
import { IS_FIX } from '../evidence/patch-notes.ts';
import type { Size } from '../judge/size.ts';
import type { BugRow } from './bug-row.ts';
import { rounded, sum, wilson } from './statistics.ts';

export interface TrialCounts {
  passes: number;
  trials: number;
}

/** By bug. */
export type TrialsByBug = Map<string, TrialCounts>;

/** The bug is the unit: its trials are averaged first. */
export interface Rate {
  bugs: number;
  rate: number | null;
  interval: number[] | null;
}

/** A candidate's rates on parts of the bench. */
export interface PartRates {
  by_project: Record<string, Rate>;
  by_kind: Record<Kind, Rate>;
  by_size: Record<Size, Rate>;
  /** On the bugs that were fixed after its model's training data ends. Null with no cutoff. */
  after_cutoff: (Rate & { cutoff: string }) | null;
}

/** The scored trials of each bug. */
export function trialsByBug(evidence: Evidence[], count: Count = 'solved'): TrialsByBug {
  const trialCounts: TrialsByBug = new Map();
  for (const trial of evidence.filter(({ state }) => state === 'scored')) {
    const { cell } = trial;
    const { passes, trials } = trialCounts.get(cell.bug.name) ?? { passes: 0, trials: 0 };
    trialCounts.set(cell.bug.name, {
      passes: passes + Number(IS_FIX[count](trial)),
      trials: trials + 1,
    });
  }
  return trialCounts;
}

export function rateOf(trialCounts: TrialCounts[]): Rate {
  const bugs = trialCounts.length;
  if (bugs === 0) return { bugs, rate: null, interval: null };
  const successes = sum(trialCounts.map(({ passes, trials }) => passes / trials));
  const interval = wilson(successes, bugs).map((end) => rounded(end));
  return { bugs, rate: rounded(successes / bugs), interval };
}

export function partRatesOf(
  { cutoff }: Candidate,
  trialCounts: TrialsByBug,
  rows: Map<Bug, BugRow>,
): PartRates {
  const rateOn = (isChosen: (row: BugRow) => boolean): Rate =>
    rateOf([...rows].flatMap(([bug, row]) => (isChosen(row) && trialCounts.get(bug.name)) || []));
  const rateOfSize = (size: Size): Rate => rateOn((row) => row.size === size);
  const rateOfKind = (kind: Kind): Rate => rateOn((row) => row.kind === kind);
  const projects = [...new Set([...rows.values()].map(({ project }) => project))];
  return {
    by_project: Object.fromEntries(projects.map((id) => [id, rateOn((row) => row.project === id)])),
    by_kind: { fix: rateOfKind('fix'), feature: rateOfKind('feature') },
    by_size: {
      small: rateOfSize('small'),
      medium: rateOfSize('medium'),
      large: rateOfSize('large'),
    },
    after_cutoff: cutoff ? { cutoff, ...rateOn((row) => isFixedAfter(row, cutoff)) } : null,
  };
}

/** A cutoff that names a month includes all of it. */
export function isFixedAfter({ fixed_at: day }: BugRow, cutoff: string): boolean {
  return day !== null && day.slice(0, cutoff.length) > cutoff;
}
