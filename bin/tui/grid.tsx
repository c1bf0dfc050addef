import { type ReactNode, useMemo, useRef } from 'react';
import type { Candidate } from '../../domain/bench/candidates.ts';
import type { Bug } from '../../domain/bench/project.ts';
import { armingWord } from '../views/matrix.ts';
import { foldTrials, type Look, lookOf, SYMBOLS } from '../views/states.ts';
import type { GridState } from './grid-state.ts';
import { COLOURS, fit, Lines, type Row, type StyledText } from './line.tsx';

const ARMING_WIDTH = 13;
const NARROWEST_CELL = 15;
const ARMING_LOOKS = { armed: 'solved', rejected: 'blocked', unproven: 'unprepared' } as const;

interface Props {
  grid: GridState;
  width: number;
  /** With the heading. */
  height: number;
}

/** Bugs down and candidates across. Only the part on the screen is looked at. */
export function Grid({ grid, width, height }: Props): ReactNode {
  const { matrix } = grid.board;
  const widths = useMemo(() => widthsOf(matrix.bugs, matrix.candidates), [matrix]);
  const fitting = Math.max(1, Math.floor((width - widths.id - ARMING_WIDTH - 1) / widths.cell));
  const top = useWindow(grid.row, height - 1, grid.bugs.length);
  const left = useWindow(grid.column, fitting, grid.candidates.length);
  const candidates = grid.candidates.slice(left, left + fitting);

  const position = grid.bugs.length >= height ? `${grid.row + 1}/${grid.bugs.length}` : 'bug';
  const heading: Row = [
    {
      text: fit(position, widths.id) + fit('oracle', ARMING_WIDTH - 1) + (left > 0 ? '‹' : ' '),
      dimColor: true,
    },
    ...candidates.map(({ key }) => ({ text: fit(` ${key}`, widths.cell), bold: true })),
    { text: left + fitting < grid.candidates.length ? '›' : '', dimColor: true },
  ];
  const rows = grid.bugs
    .slice(top, top + height - 1)
    .map((bug) => [
      { text: `${fit(bug.label, widths.id - 1)} `, bold: bug === grid.bugs[grid.row] },
      armingSpan(grid, bug),
      ...candidates.map((candidate) => cellSpan(grid, bug, candidate, widths.cell)),
    ]);
  return (
    <Lines
      rows={[heading, ...(rows.length > 0 ? rows : [[{ text: 'No bug matches.' }]])]}
      height={height}
    />
  );
}

/**
 * The first of `size` items to show, moved only as far as it takes to keep the cursor among them.
 */
function useWindow(cursor: number, size: number, count: number): number {
  const first = useRef(0);
  first.current = Math.max(0, cursor - size + 1, Math.min(first.current, cursor, count - size));
  return first.current;
}

function widthsOf(bugs: Bug[], candidates: Candidate[]): { id: number; cell: number } {
  const longest = (names: string[]): number =>
    names.reduce((most, name) => Math.max(most, name.length), 0);
  const position = 2 * String(bugs.length).length + 1;
  return {
    id: Math.min(28, Math.max(position, longest(bugs.map(({ label }) => label))) + 2),
    cell: Math.min(22, Math.max(NARROWEST_CELL, longest(candidates.map(({ key }) => key)) + 2)),
  };
}

function armingSpan({ board }: GridState, bug: Bug): StyledText {
  const status = board.bug(bug);
  const isArming = ['prove', 'arm'].some((rule) => board.activities.has(`${rule} ${bug.name}`));
  const look = isArming ? 'running' : ARMING_LOOKS[status.state];
  const word = isArming ? 'arming' : armingWord(status);
  return {
    text: `${fit(`${SYMBOLS[look]} ${word}`, ARMING_WIDTH - 1)} `,
    ...COLOURS[look],
  };
}

function cellSpan(grid: GridState, bug: Bug, candidate: Candidate, width: number): StyledText {
  const cells = grid.board.cellsAt(bug, candidate);
  const { look, text } = foldTrials(cells.map((cell) => lookOf(grid.board.cell(cell))));
  const isSelected = cells.some((cell) => grid.selected.has(cell));
  const isHere = bug === grid.bugs[grid.row] && candidate === grid.candidates[grid.column];
  const content = fit(isSelected ? '● selected' : text, width - 2);
  const style = isSelected ? { color: 'cyanBright', bold: true } : COLOURS[look];
  return { text: isHere ? `[${content}]` : ` ${content} `, ...style, inverse: isHere };
}

export function legendRows(width: number): Row[] {
  const rows: Row[] = [[]];
  for (const [look, symbol] of Object.entries(SYMBOLS) as [Look, string][]) {
    const used = rows.at(-1)?.reduce((sum, { text }) => sum + text.length, 0) ?? 0;
    if (used + look.length + 4 > width) rows.push([]);
    rows.at(-1)?.push({ text: symbol, ...COLOURS[look] }, { text: ` ${look}  `, dimColor: true });
  }
  return rows;
}
