import { Box } from 'ink';
import type { ReactNode } from 'react';
import { Lines, type Row, type Style, wrapped } from '../tui/line.tsx';
import type { ScreenSize } from '../tui/screen.tsx';

const GAP = 2;
const MOST_LINES = 3000;
const DIFF_STYLES: Record<string, Style> = {
  '+': { color: 'green' },
  '-': { color: 'red' },
  '@': { dimColor: true },
};

interface Props {
  pager: { scroll: number; scrollLimit: number; message: string };
  size: ScreenSize;
  header: Row[];
  /** The rows of each pane, for its width. */
  panes(width: number): Row[][];
  lastRow: Row;
}

/** Two texts side by side, with rows above and below. */
export function Panes({ pager, size, header, panes, lastRow }: Props): ReactNode {
  const { width, height } = size;
  const footer = [...wrapped(pager.message, width, { color: 'yellow' }), lastRow];
  const room = Math.max(2, height - header.length - footer.length);
  const half = Math.floor((width - GAP) / 2);
  const sides = panes(half);
  pager.scrollLimit = Math.max(0, ...sides.map(({ length }) => length - room));
  return (
    <Box flexDirection="column" width={width} height={height} overflow="hidden">
      <Lines rows={header} />
      <Box columnGap={GAP} flexShrink={0}>
        {sides.map((rows, index) => (
          <Box key={index} width={half}>
            <Lines rows={visibleRows(rows, pager.scroll, room)} height={room} />
          </Box>
        ))}
      </Box>
      <Lines rows={footer} />
    </Box>
  );
}

/** Both panes scroll together, each as far as its own end. */
function visibleRows(rows: Row[], scroll: number, room: number): Row[] {
  const rest = rows.slice(Math.max(0, Math.min(scroll, rows.length - room)));
  if (rest.length <= room) return rest;
  return [
    ...rest.slice(0, room - 1),
    [{ text: `↓ ${rest.length - room + 1} more lines`, dimColor: true }],
  ];
}

export function ticketRows(title: string, ticket: string, width: number): Row[] {
  const body = ticket.replace(/^\x60{3,}\w*\n?/gm, '');
  return [...wrapped(title, width, { bold: true }), [], ...wrapped(body, width)];
}

export function patchRows(heading: string, diff: string, width: number): Row[] {
  const readable = diff
    .replace(/^--- (?:a\/)?(.*)\n\+\+\+ \/dev\/null$/gm, '+++ $1')
    .replace(/^(diff --git|index|--- ("?a\/|\/dev\/null)).*\n/gm, '');
  const lines = readable.split('\n');
  const more = lines.length - MOST_LINES;
  return [
    [{ text: heading, bold: true }],
    ...lines.slice(0, MOST_LINES).flatMap((line) => diffRows(line, width)),
    ...(more > 0 ? wrapped(`${more} more lines are not shown.`, width, { color: 'yellow' }) : []),
  ];
}

/** Indentation is halved, since a pane has little room. */
function diffRows(line: string, width: number): Row[] {
  if (line.startsWith('+++ '))
    return wrapped(line.replace(/^\+\+\+ (b\/)?/, ''), width, { color: 'cyan' });
  const narrow = line.replace(/(?<=^.)[ \t]+/, (space) => ' '.repeat(Math.ceil(space.length / 2)));
  const rows = wrapped(narrow, width, DIFF_STYLES[line.charAt(0)]);
  return /^[+-]/.test(line) ? rows : rows.slice(0, 1);
}
