import { describeStrength } from '../../rules/arm/strength.ts';
import { labelOf, placeIn } from '../../rules/bench/cell.ts';
import { getOrAdd, groupBy } from '../../rules/maps.ts';
import type { BugView } from '../../rules/view/bug.ts';
import { type CellView, describeFindings } from '../../rules/view/cell.ts';
import { describeArming } from '../../rules/view/describe.ts';
import type { Survey } from '../../rules/view/survey.ts';
import { someOf } from '../../rules/words.ts';
import { foldTrials, lookOf } from './states.ts';
import { atMost, indent, paragraphs, table } from './text.ts';

const MOST_ROWS = 200;
const MOST_NOTES = 30;

/** Bugs down, candidates across, and below them whatever needs explaining. */
export function matrixText(survey: Survey): string {
  if (survey.bugs.length === 0)
    return `${survey.matrix.project.id} has no bugs yet. "bakeoff mine" finds some.`;
  const notes = [...bugNotes(survey.bugs), ...cellNotes(survey), ...auditNotes(survey.cells)];
  return paragraphs([grid(survey), atMost(MOST_NOTES, notes).join('\n')]);
}

function grid({ matrix, bugs, cells }: Survey): string {
  const { project, candidates } = matrix;
  const trials = groupBy(cells, ({ cell }) => placeIn(cell.bug, cell.candidate));
  const rows = bugs.map((view) => {
    const oracle =
      candidates.length === 0 && view.arming ? describeArming(view.arming) : armingWord(view);
    const places = candidates.map((candidate) => trials.get(placeIn(view.bug, candidate)) ?? []);
    return [view.bug.id, oracle, ...places.map((views) => foldTrials(views.map(lookOf)).text)];
  });
  const heading = [project.id, 'oracle', ...candidates.map(({ key }) => key)];
  return atMost(MOST_ROWS, table([heading, ...rows]).split('\n')).join('\n');
}

export function armingWord({ state, reason, changed }: BugView): string {
  if (state === 'unproven') return changed.length > 0 ? 'stale' : 'unproven';
  return state === 'armed' ? 'armed' : (reason ?? 'error');
}

function bugNotes(bugs: BugView[]): string[] {
  return grouped(bugs, ({ bug }) => bug.id, bugNote);
}

function bugNote({
  state,
  reason,
  detail,
  changed,
  arming,
  strength,
}: BugView): string | undefined {
  if (state === 'rejected') return `${reason ?? 'error'}\n${indent(detail)}`;
  if (changed.length > 0) return `to be armed again: ${changed.join(', ')} changed`;
  const flaky = arming?.armed ? arming.proof.flaky : [];
  const notes = [
    flaky.length > 0 && `flaky tests left out: ${someOf(flaky)}`,
    strength && describeStrength(strength),
  ];
  return notes.filter(Boolean).join('; ');
}

function cellNotes({ bugs, cells }: Survey): string[] {
  const rejected = new Set(bugs.filter(({ state }) => state === 'rejected').map(({ bug }) => bug));
  const explained = cells.filter(({ cell }) => !rejected.has(cell.bug));
  return grouped(explained, ({ cell }) => labelOf(cell), cellNote);
}

function cellNote({ state, changed, detail }: CellView): string | undefined {
  if (changed.length > 0 && state !== 'blocked') {
    return `${state}: ${changed.join(', ')} changed${state === 'stale' ? `; ${detail}` : ''}`;
  }
  return ['blocked', 'error', 'interrupted', 'pending'].includes(state)
    ? `${state}\n${indent(detail)}`
    : undefined;
}

function auditNotes(cells: CellView[]): string[] {
  const note = ({ state, findings = [] }: CellView): string | undefined => {
    const lines =
      state === 'blocked' ? [] : describeFindings(findings, 'blocks', 'warns', 'waived');
    return lines.length > 0 ? `audit\n${indent(lines.join('\n'))}` : undefined;
  };
  return grouped(cells, ({ cell }) => cell.bug.id, note);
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
