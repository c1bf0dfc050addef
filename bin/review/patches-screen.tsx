import type { ReactNode } from 'react';
import { extentLines, flagText } from '../../domain/report/patch-text.ts';
import { wordsOf } from '../../domain/report/wording.ts';
import type { PatchToReview } from '../../workflows/review/patch-review.ts';
import { type Row, type Style, wrapped } from '../tui/line.tsx';
import { askOnScreen, useScreen } from '../tui/screen.tsx';
import { Panes, patchRows, ticketRows } from './panes.tsx';
import { PatchesController } from './patches-controller.ts';

const TICKET_ROWS = 3;
const MOST_FLAGS_ABOVE = 3;
const KEYS = 'a accept · r reject · Tab ticket · n p next, previous · j k scroll · q quit';
const STATE_STYLES: Record<PatchToReview['state'], Style> = {
  flagged: { color: 'yellow' },
  unread: { color: 'cyan' },
  accepted: { color: 'green' },
  rejected: { color: 'red' },
};

/** Goes through the patches until the reviewer quits. It never shows whose they are. */
export function showPatches(reviews: PatchToReview[]): Promise<void> {
  const controller = new PatchesController(reviews);
  return askOnScreen(<Patches controller={controller} />, controller.exit);
}

function Patches({ controller }: { controller: PatchesController }): ReactNode {
  const size = useScreen(controller);
  const { current, showsTicket } = controller;
  const { title, ticket } = current.bug;
  const panes = (width: number): Row[][] => [
    [...factRows(current, width), ...patchRows('The patch', current.patch, width)],
    showsTicket
      ? ticketRows(title, ticket, width)
      : patchRows(`The real ${wordsOf([current.bug]).change}`, current.realFix, width),
  ];
  return (
    <Panes
      pager={controller}
      size={size}
      header={headerRows(controller, size.width)}
      panes={panes}
      lastRow={lastRow(controller, size.width)}
    />
  );
}

function headerRows({ current, position }: PatchesController, width: number): Row[] {
  const { bug, state, review, flags } = current;
  const ticket = [bug.title, bug.ticket].filter(Boolean).join(': ').replace(/\s+/g, ' ');
  return [
    [
      { text: `${bug.label}  `, bold: true },
      { text: state, bold: true, ...STATE_STYLES[state] },
      { text: `  ${position}` },
      { text: review?.reason ? ` · ${review.reason}` : '', dimColor: true },
    ],
    ...wrapped(ticket, width).slice(0, TICKET_ROWS),
    ...flags
      .slice(0, MOST_FLAGS_ABOVE)
      .map((flag): Row => [{ text: flagText(flag), color: 'yellow' }]),
    [],
  ];
}

/** What does not fit above the panes scrolls with the patch. */
function factRows({ bug, facts, flags }: PatchToReview, width: number): Row[] {
  const more = flags.slice(MOST_FLAGS_ABOVE).map(flagText);
  const extent = facts
    ? extentLines(facts, wordsOf([bug])).join('. ')
    : 'It has not been checked for flags';
  return [
    ...more.flatMap((text) => wrapped(text, width, { color: 'yellow' })),
    ...wrapped(`${extent}.`, width, { dimColor: true }),
  ];
}

function lastRow({ reason }: PatchesController, width: number): Row {
  if (reason === undefined) return [{ text: KEYS, dimColor: true }];
  const prompt = 'Why? (Enter rejects, Esc goes back) ';
  const room = Math.max(1, width - prompt.length - 1);
  return [{ text: prompt, dimColor: true }, { text: `${reason.slice(-room)}▏` }];
}
