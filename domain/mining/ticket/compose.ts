import type { Issue } from '../../../adapters/github.ts';
import type { BugEntry } from '../../../manifest/edit.ts';
import { findInTicket, isThin, leaksIn, looksLikeCode, wholeWord } from '../../audit/in-text.ts';
import type { Solution } from '../../audit/solution.ts';
import type { Bug } from '../../bench/project.ts';
import { withoutMergeLine } from '../merges.ts';

const FEWEST_WORDS = 5;

/** In the order in which they are taken out of a commit message. */
const LEAK_PATTERNS = {
  codeBlocks: /```[\s\S]*?(```|$)|^( {4}|\t).*$/gm,
  trailers: /^[\w-]+-by: .*$|^\(cherry picked .*$|^Change-Id: .*$/gim,
  references: /\b(fix(e[sd])?|close[sd]?|resolve[sd]?|refs?|see):? +(#\d+|https?:\S+)[.,]?/gi,
  links: /\(?#\d+\)?|https?:\/\/(www\.)?github\S+/gi,
  commitIds: /\b(?=[0-9a-f]*\d)(?=[0-9a-f]*[a-f])[0-9a-f]{7,64}\b/g,
  fileNames: /`?[\w./-]+\.([cm]?[jt]sx?|pyi?|go|rs|java|kt|toml|json|ya?ml)\b`?(?<!\b[Nn]ode\.js)/g,
  inlineCode: /`[^`\n]*[=;{}][^`\n]*`/g,
};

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
  const [title = '', ...body] = scrubbed(message, solution).split('\n');
  const told = issue
    ? { title: issue.title, ticket: issue.body.replaceAll('\r\n', '\n').trim() }
    : { title: title.trim(), ticket: body.join('\n').trim() };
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

function scrubbed(message: string, solution: Solution): string {
  const words = [...solution.paths, ...solution.names.filter(looksLikeCode)];
  const patterns = [...Object.values(LEAK_PATTERNS), ...words.map((word) => wholeWord(word, 'g'))];
  const text = patterns.reduce(
    (rest, pattern) => rest.replace(pattern, ''),
    withoutMergeLine(message),
  );
  // A subject that is also a test's title stays, for the reviewer to reword.
  const lines = text
    .split('\n')
    .filter((line, index) => index === 0 || leaksIn(line, '', solution).length === 0);
  return lines
    .map((line) => line.replaceAll('``', '').replace(/ {2,}/g, ' ').trim())
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
}
