import { groupBy } from '../../domain/bench/maps.ts';
import { counted } from '../../domain/bench/words.ts';
import { TicketReview } from '../../workflows/review/ticket-review.ts';
import type { SharedFlags } from '../flags.ts';
import { matrixFrom } from '../flags.ts';
import { isAtTerminal, loadScreen } from '../tui/index.ts';
import { print, printJson } from '../views/print.ts';
import { indent } from '../views/text.ts';
import { withLog } from '../with-log.ts';

type Flags = SharedFlags & { plain?: boolean };

export async function reviewTickets(flags: Flags): Promise<void> {
  const matrix = await matrixFrom(flags);
  const reviews = await withLog(flags, (options) => TicketReview.loadAll(matrix, options));
  if (flags.json) {
    printJson({
      ok: reviews.every(({ state }) => state !== 'marked'),
      tickets: reviews.map(ticketJson),
    });
    return;
  }
  if (isAtTerminal() && !flags.plain && reviews.length > 0) {
    const { showTickets } = await loadScreen(() => import('./tickets-screen.tsx'));
    await showTickets(reviews);
  } else if (reviews.length > 0) {
    print(`${reviews.map(ticketText).join('\n')}\n`);
  }
  print(closingLine(reviews));
}

function ticketJson({ bug, state, ticket, remarks, attempts }: TicketReview): object {
  return {
    project: bug.project.id,
    bug: bug.id,
    kind: bug.kind,
    state,
    ticket_source: ticket.ticketSource,
    title: ticket.title,
    ticket: ticket.ticket,
    remarks,
    attempts,
  };
}

function ticketText({ bug, state, ticket, remarks }: TicketReview): string {
  const heading = [
    bug.label.padEnd(12),
    state.padEnd(8),
    ticket.ticketSource.padEnd(9),
    bug.kind === 'feature' ? `Feature: ${ticket.title}` : ticket.title,
  ].join('  ');
  return [heading, ...remarks.map((remark) => indent(remark))].join('\n');
}

function closingLine(reviews: TicketReview[]): string {
  if (reviews.length === 0) return 'There is no armed bug to review. "bakeoff mine" finds some.';
  const counts = [...groupBy(reviews, ({ state }) => state)].map(
    ([state, own]) => `${own.length} ${state}`,
  );
  const hasMarked = reviews.some(({ state }) => state === 'marked');
  const next = hasMarked
    ? 'No agent gets a marked ticket until it is accepted or edited.'
    : 'Next: bakeoff run';
  return `${counted(reviews.length, 'ticket')}: ${counts.join(', ')}. ${next}`;
}
