import { asCode } from '../../adapters/syntax/checks.ts';
import { wholeWord } from '../../adapters/text/regexp.ts';
import { blocks, type Finding } from './finding.ts';
import type { Needs } from './needs.ts';

/** The needs that a ticket leaves out. To name a member is not to give its signature. */
export function findUntold(ticket: string, needs: Needs): Needs {
  const lower = ticket.toLowerCase();
  return {
    ...needs,
    modules: needs.modules.filter((path) => !tellsModule(ticket, path)),
    members: needs.members.filter(({ signature }) => !ticket.includes(signature)),
    names: needs.names.filter((name) => !wholeWord(name).test(ticket)),
    texts: needs.texts.filter((text) => !lower.includes(text.toLowerCase())),
  };
}

/** By its path, or as an import spells it. */
function tellsModule(ticket: string, path: string): boolean {
  const name = path.replace(/\.\w+$/, '');
  return ticket.includes(name) || ticket.includes(name.replaceAll('/', '.'));
}

/** A ticket that a person wrote may describe a signature in words, so only its name is asked for. */
export function findUnfairness(ticket: string, needs: Needs): Finding | undefined {
  const { modules, members, names, texts } = findUntold(ticket, needs);
  const unnamed = members
    .filter(({ name, isNovel }) => isNovel && !wholeWord(name).test(ticket))
    .map(({ name }) => name);
  const untold = [...modules, ...new Set(unnamed), ...names, ...texts].join(', ');
  if (!untold) return undefined;
  const problem = `The oracle needs what neither the ticket nor the baseline has: ${untold}.`;
  return blocks('unfair-oracle', `${problem} State it in the ticket.`);
}

/** A ticket must state what the oracle needs, so that is no leak. */
export function withoutNeeds(ticket: string, { members, texts }: Needs): string {
  const stated = [...members.map(({ signature }) => signature), ...texts].map(asCode);
  return stated.reduce((rest, text) => rest.replaceAll(text, ''), ticket);
}
