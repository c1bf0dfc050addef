import { describeFindings } from '../../domain/audit/finding.ts';
import { labelOf, placeIn } from '../../domain/bench/cell.ts';
import { getOrAdd, groupBy } from '../../domain/bench/maps.ts';
import { idOf, titleOf } from '../../domain/bench/projects.ts';
import { roundsSentence } from '../../domain/bench/rounds.ts';
import { someOf } from '../../domain/bench/words.ts';
import { describeArming } from '../../domain/judge/arming.ts';
import { describeStrength } from '../../domain/judge/strength.ts';
import type { BugStatus } from '../../workflows/status/bug.ts';
import type { CellStatus } from '../../workflows/status/cell.ts';
import type { MatrixStatus } from '../../workflows/status/matrix.ts';
import { foldTrials, lookOf } from './states.ts';
import { atMost, indent, paragraphs, table } from './text.ts';

const MOST_ROWS = 200;
const MOST_NOTES = 30;

/** Bugs down, candidates across, and below them whatever needs explaining. */
export function matrixText(status: MatrixStatus): string {
  if (status.bugs.length === 0)
    return `${idOf(status.matrix.projects)} has no bugs yet. "bakeoff mine" finds some.`;
  const notes = [...bugNotes(status.bugs), ...cellNotes(status), ...auditNotes(status.cells)];
  const rounds = roundsSentence(status.matrix.cells);
  return paragraphs([grid(status), rounds, atMost(MOST_NOTES, notes).join('\n')]);
}

function grid({ matrix, bugs, cells }: MatrixStatus): string {
  const { projects, candidates } = matrix;
  const trials = groupBy(cells, ({ cell }) => placeIn(cell.bug, cell.candidate));
  const rows = bugs.map((bugStatus) => {
    const oracle =
      candidates.length === 0 && bugStatus.arming
        ? describeArming(bugStatus.arming)
        : armingWord(bugStatus);
    const places = candidates.map(
      (candidate) => trials.get(placeIn(bugStatus.bug, candidate)) ?? [],
    );
    return [
      bugStatus.bug.label,
      oracle,
      ...places.map((cells) => foldTrials(cells.map(lookOf)).text),
    ];
  });
  const heading = [titleOf(projects), 'oracle', ...candidates.map(({ key }) => key)];
  return atMost(MOST_ROWS, table([heading, ...rows]).split('\n')).join('\n');
}

export function armingWord({ state, reason, changed, proved }: BugStatus): string {
  if (state === 'unproven' && changed.length > 0) return 'stale';
  if (state === 'unproven') return proved ? 'proved' : 'unproven';
  return state === 'armed' ? 'armed' : (reason ?? 'error');
}

function bugNotes(bugs: BugStatus[]): string[] {
  return grouped(bugs, ({ bug }) => bug.label, bugNote);
}

function bugNote({
  state,
  reason,
  detail,
  changed,
  arming,
  strength,
}: BugStatus): string | undefined {
  if (state === 'rejected') return `${reason ?? 'error'}\n${indent(detail)}`;
  if (changed.length > 0) return `to be armed again: ${changed.join(', ')} changed`;
  const flaky = arming?.armed ? arming.proof.flaky : [];
  const notes = [
    flaky.length > 0 && `flaky tests left out: ${someOf(flaky)}`,
    strength && describeStrength(strength),
  ];
  return notes.filter(Boolean).join('; ');
}

function cellNotes({ bugs, cells }: MatrixStatus): string[] {
  const rejected = new Set(bugs.filter(({ state }) => state === 'rejected').map(({ bug }) => bug));
  const explained = cells.filter(({ cell }) => !rejected.has(cell.bug));
  return grouped(explained, ({ cell }) => labelOf(cell), cellNote);
}

function cellNote({ state, changed, detail }: CellStatus): string | undefined {
  if (changed.length > 0 && state !== 'blocked') {
    const why = state === 'stale' ? `; ${detail}` : '';
    return `${state}: ${changed.join(', ')} changed${why}`;
  }
  return ['blocked', 'error', 'interrupted', 'pending'].includes(state)
    ? `${state}\n${indent(detail)}`
    : undefined;
}

function auditNotes(cells: CellStatus[]): string[] {
  const note = ({ state, findings = [] }: CellStatus): string | undefined => {
    const lines =
      state === 'blocked' ? [] : describeFindings(findings, 'blocks', 'warns', 'waived');
    return lines.length > 0 ? `audit\n${indent(lines.join('\n'))}` : undefined;
  };
  return grouped(cells, ({ cell }) => cell.bug.label, note);
}

/** Says each note once, with the names of all that it is about. */
function grouped<Item>(
  items: Item[],
  nameOf: (item: Item) => string,
  noteOf: (item: Item) => string | undefined,
): string[] {
  const names = new Map<string, Set<string>>();
  for (const item of items) {
    const note = noteOf(item);
    if (note) getOrAdd(names, note, () => new Set()).add(nameOf(item));
  }
  return [...names].map(([note, about]) => `${someOf([...about], 4)}: ${note}`);
}
