import type { BugEntry } from '../../../manifest/edit.ts';
import type { Finding } from '../../audit/finding.ts';
import { findInTicket } from '../../audit/in-text.ts';
import type { Solution } from '../../audit/solution.ts';
import type { Bug } from '../../bench/project.ts';

/** A ticket, with what is known of how it was made. */
export type Ticket = Pick<
  Bug,
  'title' | 'ticket' | 'ticketSource' | 'exampleFrom' | 'exampleIsAll'
>;

/** What the audit would find if the bug had this ticket, and no mark. */
export function auditTicket(bug: Bug, ticket: Ticket, solution: Solution): Finding[] {
  const findings = findInTicket(
    { ...bug, ...ticket, needsReview: false, reviewed: false },
    solution,
  );
  return findings.filter(({ name }) => !bug.auditAllow.includes(name));
}

/** The ticket as the manifest spells it, marked if the audit blocks it. */
export function markedEntry(bug: Bug, ticket: Ticket, solution: Solution): BugEntry {
  const blocking = auditTicket(bug, ticket, solution).find(({ severity }) => severity === 'blocks');
  const reason = blocking?.message;
  return {
    ...entryOf(ticket),
    reviewed: undefined,
    needs_review: reason && 'true',
    review_reason: reason,
  };
}

export function entryOf({
  title,
  ticket,
  ticketSource,
  exampleFrom,
  exampleIsAll,
}: Ticket): BugEntry {
  return {
    title: title || undefined,
    ticket: ticket ? `${ticket}\n` : undefined,
    ticket_source: ticketSource,
    example_from: exampleFrom?.length === 1 ? exampleFrom[0] : exampleFrom,
    example_is_all: exampleIsAll ? 'true' : undefined,
  };
}

/** The first line is the title. */
export function splitTicket(text: string): Pick<Ticket, 'title' | 'ticket'> {
  const [title = '', ...body] = text.replaceAll('\r\n', '\n').trim().split('\n');
  return { title: title.replace(/^#+ */, '').trim(), ticket: body.join('\n').trim() };
}
