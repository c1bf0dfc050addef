import { asCode } from '../../../adapters/syntax/checks.ts';
import { untoldNeeds } from '../../audit/in-text.ts';
import type { Solution } from '../../audit/solution.ts';
import type { Ticket } from './marks.ts';

/** Adds the names and messages that the oracle needs, and that neither the baseline nor the ticket has. */
export function withInterface(ticket: Ticket, solution: Solution): Ticket {
  const { names, messages } = untoldNeeds(`${ticket.title}\n${ticket.ticket}`, solution);
  const paragraphs = [
    ticket.ticket,
    names.length > 0 &&
      `Callers will rely on these names, which do not exist yet: ${names.map(asCode).join(', ')}.`,
    messages.length > 0 &&
      `Callers will rely on this exact text: ${messages.map(asCode).join(', ')}.`,
  ];
  return { ...ticket, ticket: paragraphs.filter(Boolean).join('\n\n') };
}
