import type { Issue } from '../../../adapters/github.ts';
import type { BugEntry } from '../../../manifest/edit.ts';
import { findInTicket, isThin } from '../../audit/in-text.ts';
import type { Solution } from '../../audit/solution.ts';
import type { Bug } from '../../bench/project.ts';
import { withoutMergeLine } from '../merges.ts';
import { wholeSentences } from './sentences.ts';

const FEWEST_WORDS = 5;

/**
 * The linked issue as its reporter wrote it, or else the commit message less what gives the fix
 * away.
 */
export function ticketFor(
  bug: Bug,
  message: string,
  issue: Issue | undefined,
  solution: Solution,
): BugEntry {
  const [title = '', ...body] = wholeSentences(withoutMergeLine(message), solution);
  const told = issue
    ? { title: issue.title, ticket: issue.body.replaceAll('\r\n', '\n').trim() }
    : { title: title.trim(), ticket: body.join(' ') };
  const isBlocked = findInTicket({ ...bug, ...told }, solution).some(
    ({ severity }) => severity === 'blocks',
  );
  return {
    title: told.title || undefined,
    ticket: told.ticket ? `${told.ticket}\n` : undefined,
    ticket_source: issue ? 'issue' : 'commit',
    issue_url: issue?.url,
    needs_review:
      isBlocked || isThin(`${told.title} ${told.ticket}`, FEWEST_WORDS) ? 'true' : undefined,
  };
}
