import { Box } from 'ink';
import type { ReactNode } from 'react';
import { editText } from '../../adapters/editor.ts';
import { counted } from '../../domain/bench/words.ts';
import type { TicketReview } from '../../workflows/review/ticket-review.ts';
import type { Row, Style } from '../tui/line.tsx';
import { Lines, wrapped } from '../tui/line.tsx';
import { askOnScreen, useScreen } from '../tui/screen.tsx';
import { TicketsController } from './controller.ts';

const GAP = 2;
const MOST_TESTS = 4;
const MOST_FINDING_ROWS = 3;
const KEYS = 'a accept · e edit · d drop · n p next, previous · j k scroll · q quit';
const STATE_STYLES: Record<TicketReview['state'], Style> = {
  marked: { color: 'red' },
  unread: { color: 'cyan' },
  accepted: { color: 'green' },
  dropped: { dimColor: true },
};
const DIFF_STYLES: Record<string, Style> = {
  '+': { color: 'green' },
  '-': { color: 'red' },
  '@': { dimColor: true },
};

/** Goes through the tickets until the reviewer quits. The screen makes way for the editor. */
export async function reviewTickets(reviews: TicketReview[]): Promise<void> {
  const controller = new TicketsController(reviews);
  while (
    (await askOnScreen(<Tickets controller={controller} />, controller.nextExit())) === 'edit'
  ) {
    const { bug, text } = controller.current;
    try {
      controller.takeEdit(await editText(`${bug.id}.md`, text));
    } catch (error) {
      controller.message = (error as Error).message;
    }
  }
}

function Tickets({ controller }: { controller: TicketsController }): ReactNode {
  const { width, height } = useScreen(controller);
  const { current, message, asked } = controller;
  const header = [headerRow(controller), ...findingRows(current, width), []];
  const footer: Row[] = [
    ...wrapped(message, width, { color: 'yellow' }),
    [{ text: asked ? `y ${asked} anyway · any other key goes back` : KEYS, dimColor: true }],
  ];
  const room = Math.max(2, height - header.length - footer.length);
  const half = Math.floor((width - GAP) / 2);
  const panes = [ticketRows(current, half), fixRows(current, half)];
  controller.scrollLimit = Math.max(0, ...panes.map(({ length }) => length - room));
  return (
    <Box flexDirection="column" width={width} height={height} overflow="hidden">
      <Lines rows={header} />
      <Box columnGap={GAP} flexShrink={0}>
        {panes.map((rows, index) => (
          <Box key={index} width={half}>
            <Lines rows={visibleRows(rows, controller.scroll, room)} height={room} />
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

function headerRow({ current, index, reviews }: TicketsController): Row {
  const left = reviews.filter(({ state }) => state === 'marked' || state === 'unread').length;
  return [
    { text: `${current.bug.label}  `, bold: true },
    { text: current.state, bold: true, ...STATE_STYLES[current.state] },
    {
      text: `  source: ${current.ticket.ticketSource} · ${index + 1} of ${reviews.length} · ${left} to review`,
    },
  ];
}

function findingRows(review: TicketReview, width: number): Row[] {
  const style: Style = { color: review.state === 'marked' ? 'red' : 'yellow' };
  return review.remarks.flatMap((text) => wrapped(text, width, style)).slice(0, MOST_FINDING_ROWS);
}

function ticketRows({ ticket }: TicketReview, width: number): Row[] {
  const body = ticket.ticket.replace(/^`{3,}\w*\n?/gm, '');
  return [...wrapped(ticket.title, width, { bold: true }), [], ...wrapped(body, width)];
}

function fixRows({ failingTests, realFix }: TicketReview, width: number): Row[] {
  const names = failingTests.slice(0, MOST_TESTS).map((id) => id.split('::').at(-1) ?? id);
  const lines = realFix.split('\n').filter((line) => !/^(diff --git|index|---) /.test(line));
  return [
    [{ text: counted(failingTests.length, 'failing test'), bold: true }],
    ...names.flatMap((name) => wrapped(name, width)),
    [],
    [{ text: 'The real fix', bold: true }],
    ...lines.flatMap((line) => diffRows(line, width)),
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
