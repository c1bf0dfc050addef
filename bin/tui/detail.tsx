import { type ReactNode, useMemo } from 'react';
import type { Cell } from '../../domain/bench/cell.ts';
import { DETAILS, type Section } from '../../workflows/status/details.ts';
import type { Board } from './board.ts';
import { type Controller, SECTIONS } from './controller.ts';
import { Lines, type Row, type Style, wrapped } from './line.tsx';

/** Scrolling goes by line, so a very long one is taken as several. */
const LINE = /[^\n]{1,300}\n?|\n/gu;

const DIFF_STYLES: Record<string, Style> = {
  '+': { color: 'green' },
  '-': { color: 'red' },
  '@': { color: 'cyan' },
};

interface Props {
  controller: Controller;
  width: number;
  height: number;
}

/** All about the cell under the cursor, one section at a time. */
export function Detail({ controller, width, height }: Props): ReactNode {
  const { grid, section } = controller;
  const { board, cell } = grid;
  // A running agent writes its transcript with no event to say so.
  const moment = board.isDriving ? Math.floor(Date.now() / 500) : board.version;
  const lines = useMemo(() => linesOf(board, cell, section), [board, cell, section, moment]);

  const room = height - 1;
  const rowsOf = (line: string): Row[] =>
    wrapped(line, width, section === 'patch' ? DIFF_STYLES[line[0] ?? ''] : {});
  controller.scrollLimit = lastPage(lines, room, rowsOf);
  const first = controller.scroll ?? (section === 'transcript' ? controller.scrollLimit : 0);
  const rows = lines.slice(first, first + room).flatMap(rowsOf);
  return (
    <Lines rows={[tabs(section, width, controller.scrollLimit > 0), ...rows]} height={height} />
  );
}

function linesOf(board: Board, cell: Cell | undefined, section: Section): string[] {
  if (!cell) return [];
  const bug = board.bug(cell.bug);
  const whyNotArmed = section === 'overview' && bug.state === 'rejected' ? `\n${bug.detail}` : '';
  const text = DETAILS[section](board.cell(cell)) + whyNotArmed || 'Nothing yet.';
  return (text.match(LINE) ?? []).map((line) => line.trimEnd());
}

/** The first line of the page that ends with the last line. */
function lastPage(lines: string[], room: number, rowsOf: (line: string) => Row[]): number {
  let first = lines.length;
  for (let used = 0; first > 0; first -= 1) {
    used += rowsOf(lines[first - 1] ?? '').length;
    if (used > room) break;
  }
  return Math.min(first, Math.max(0, lines.length - 1));
}

function tabs(current: Section, width: number, scrolls: boolean): Row {
  const names = SECTIONS.map((name) =>
    name === current ? { text: `[${name}]`, bold: true } : { text: ` ${name} `, dimColor: true },
  );
  const hint = scrolls ? ' J K scroll ─' : '';
  const used = names.reduce((sum, { text }) => sum + text.length, 3 + hint.length);
  return [
    { text: '─ ', dimColor: true },
    ...names,
    { text: ` ${'─'.repeat(Math.max(0, width - used))}${hint}`, dimColor: true },
  ];
}
