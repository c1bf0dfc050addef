import type { ReactNode } from 'react';
import { editText } from '../../adapters/system/editor.ts';
import { counted } from '../../domain/bench/words.ts';
import type { TicketReview } from '../../workflows/review/ticket-review.ts';
import type { Row, Style } from '../tui/line.tsx';
import { wrapped } from '../tui/line.tsx';
import { askOnScreen, useScreen } from '../tui/screen.tsx';
import { Panes, patchRows, ticketRows } from './panes.tsx';
import { TicketsController } from './tickets-controller.ts';

const MOST_TESTS = 4;
const MOST_FINDING_ROWS = 3;
const KEYS = 'a accept · e edit · d drop · n p next, previous · j k scroll · q quit';
const STATE_STYLES: Record<TicketReview['state'], Style> = {
  marked: { color: 'red' },
  unread: { color: 'cyan' },
  accepted: { color: 'green' },
  dropped: { dimColor: true },
};

/** Goes through the tickets until the reviewer quits. The screen makes way for the editor. */
export async function showTickets(reviews: TicketReview[]): Promise<void> {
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
  const size = useScreen(controller);
  const { current, asked } = controller;
  const { title, ticket } = current.ticket;
  return (
    <Panes
      pager={controller}
      size={size}
      header={[headerRow(controller), ...findingRows(current, size.width), []]}
      panes={(width) => [ticketRows(title, ticket, width), fixRows(current, width)]}
      lastRow={[
        { text: asked ? `y ${asked} anyway · any other key goes back` : KEYS, dimColor: true },
      ]}
    />
  );
}

function headerRow({ current, position }: TicketsController): Row {
  return [
    { text: `${current.bug.label}  `, bold: true },
    { text: current.state, bold: true, ...STATE_STYLES[current.state] },
    {
      text: `  ${current.bug.kind} · source: ${current.ticket.ticketSource} · ${position}`,
    },
  ];
}

function findingRows(review: TicketReview, width: number): Row[] {
  const style: Style = { color: review.state === 'marked' ? 'red' : 'yellow' };
  return review.remarks.flatMap((text) => wrapped(text, width, style)).slice(0, MOST_FINDING_ROWS);
}

function fixRows({ bug, failingTests, realFix }: TicketReview, width: number): Row[] {
  const names = failingTests.slice(0, MOST_TESTS).map((id) => id.split('::').at(-1) ?? id);
  return [
    [{ text: counted(failingTests.length, 'failing test'), bold: true }],
    ...names.flatMap((name) => wrapped(name, width)),
    [],
    ...patchRows(bug.kind === 'feature' ? 'The real change' : 'The real fix', realFix, width),
  ];
}
