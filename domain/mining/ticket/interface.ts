import { asCode } from '../../../adapters/syntax/checks.ts';
import type { NeededMember } from '../../audit/needs.ts';
import type { Solution } from '../../audit/solution.ts';
import { findUntold } from '../../audit/untold.ts';
import type { Ticket } from './marks.ts';

/** Adds what the oracle needs, and neither the baseline nor the ticket has. */
export function withInterface(ticket: Ticket, { needs }: Solution): Ticket {
  const { modules, members, names, texts } = findUntold(`${ticket.title}\n${ticket.ticket}`, needs);
  const paths = [...new Set([...modules, ...members.map(({ path }) => path)])];
  const places = paths.map((path) => {
    const heading = `${needs.modules.includes(path) ? 'A new module,' : 'In'} ${asCode(path)}`;
    const own = members.filter((member) => member.path === path).map(memberLine);
    return [`- ${heading}${own.length > 0 ? ':' : ''}`, ...own].join('\n');
  });
  const paragraphs = [
    ticket.ticket,
    places.length > 0 && `Callers will rely on this interface:\n\n${places.join('\n')}`,
    names.length > 0 &&
      `Callers will rely on these names, which do not exist yet: ${names.map(asCode).join(', ')}.`,
    texts.length > 0 && `Callers will rely on this exact text: ${texts.map(asCode).join(', ')}.`,
  ];
  return { ...ticket, ticket: paragraphs.filter(Boolean).join('\n\n') };
}

function memberLine({ signature, owner, isNew }: NeededMember): string {
  const place = owner && `, in ${asCode(owner)}`;
  return `  - ${asCode(signature)}${place}${isNew ? '' : ' (changed)'}`;
}
