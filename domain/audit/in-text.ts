import { escapeRegExp } from '../../adapters/text/regexp.ts';
import type { Bug } from '../bench/project.ts';
import { testCommandIn } from '../bench/prompt.ts';
import { blocks, type Finding, warns } from './finding.ts';
import { messagesIn, type Solution, withoutExample, withoutSpaces } from './solution.ts';
import { findWordingFault, isThin } from './wording.ts';

const FEWEST_WORDS = 4;
const ASSERTION = /assert|expect|\bt\.\w+\(/i;

/** What of the answer a text holds. `place` names the text, as the start of a sentence. */
export function leaksIn(text: string, place: string, solution: Solution): Finding[] {
  const [tight, lower] = [withoutSpaces(text), text.toLowerCase().replace(/\s+/g, ' ')];
  const holds = (line: string): boolean =>
    tight.includes(withoutSpaces(line).replace(/[;,{]$/, ''));
  const title = solution.titles.find((one) => lower.includes(one.toLowerCase()));
  const fixLine = solution.fixLines.find(holds);
  // A report's own example often becomes a line of the test. An assertion, or several lines, is the
  // test itself.
  const oracleLines = solution.oracleLines.filter(holds);
  const oracleLine =
    oracleLines.length >= 3 ? oracleLines[0] : oracleLines.find((line) => ASSERTION.test(line));
  return [
    lower.includes(solution.sha.slice(0, 7)) &&
      blocks('fix-sha', `${place} holds the fix's commit id. Remove it.`),
    title &&
      blocks(
        'oracle-title',
        `${place} holds a hidden test's title, "${title}". Put it in other words.`,
      ),
    oracleLine && blocks('oracle-text', `${place} holds text of the oracle: ${oracleLine}`),
    fixLine && blocks('fix-lines', `${place} holds a line that the fix added: ${fixLine}`),
  ].filter((finding) => typeof finding === 'object');
}

export function findInTicket(bug: Bug, solution: Solution): Finding[] {
  const text = `${bug.title}\n${bug.ticket}`;
  const path = solution.paths.find((one) => mentions(text, one));
  const hinted = solution.names.filter(
    (name) => looksLikeCode(name) && mentions(text, name) && !usesName(solution.oracleText, name),
  );
  const untold = Object.values(untoldNeeds(text, solution)).flat();
  const fault = isJudgedByWording(bug) && findWordingFault(bug);
  return [
    ...leaksIn(text, 'The ticket', withoutExample(solution, bug.exampleFrom)),
    weakness(bug, text),
    fault && warns(fault.name, fault.reason),
    path &&
      blocks(
        'fix-path',
        `The ticket names ${path}, which the fix changed. Describe only the symptom.`,
      ),
    hinted.length > 0 &&
      warns('fix-name', `The ticket uses names that the fix introduces: ${hinted.join(', ')}.`),
    untold.length > 0 &&
      warns(
        'unfair-oracle',
        `The oracle needs what neither the ticket nor the baseline has: ${untold.join(', ')}.`,
      ),
  ].filter((finding) => typeof finding === 'object');
}

export function findInNotes({ notes = '' }: Bug, solution: Solution): Finding[] {
  // The test command may name a script that the fix happened to change.
  const words = notes.replace(testCommandIn(notes) ?? '', '');
  const path = solution.paths.find((one) => mentions(words, one));
  const named = `The key notes names ${path}, which the fix changed. Give this bug other notes.`;
  return [
    ...leaksIn(notes, 'The key notes', solution),
    ...(path ? [blocks('fix-path', named)] : []),
  ];
}

/** What a person wrote or accepted is theirs to judge, and a marked ticket has its reason. */
function isJudgedByWording({ ticketSource, reviewed, needsReview }: Bug): boolean {
  return ticketSource !== 'manual' && ticketSource !== 'issue' && !reviewed && !needsReview;
}

function weakness(bug: Bug, text: string): Finding | undefined {
  if (bug.needsReview) {
    const marked = ['The ticket is marked for review.', bug.reviewReason].filter(Boolean).join(' ');
    return blocks(
      'needs-review',
      `${marked} Run "bakeoff review", or fix it and remove needs_review.`,
    );
  }
  if (isThin(text, FEWEST_WORDS))
    return blocks('weak-prompt', 'The ticket says too little. Say what goes wrong, and when.');
  return undefined;
}

/**
 * The fix's new names and messages that the oracle relies on, and that an agent has no way to know.
 */
export function untoldNeeds(
  ticket: string,
  { names, messages, oracleText }: Solution,
): { names: string[]; messages: string[] } {
  // An oracle may ask for only a part of a message.
  const parts = messagesIn(oracleText).filter((part) =>
    messages.some((message) => message.includes(part)),
  );
  const asked = new Set([...messages.filter((message) => oracleText.includes(message)), ...parts]);
  return {
    names: names.filter((name) => usesName(oracleText, name) && !mentions(ticket, name)),
    messages: [...asked].filter((message) => !ticket.includes(message)),
  };
}

/** In camel case or snake case, and so no word of a sentence. */
export function looksLikeCode(name: string): boolean {
  return /[a-z][A-Z]|\w_\w/.test(name);
}

function mentions(text: string, word: string): boolean {
  return wholeWord(word).test(text);
}

export function wholeWord(word: string, flags = ''): RegExp {
  return new RegExp(`(?<![\\w-])${escapeRegExp(word)}(?![\\w-])`, flags);
}

/**
 * Called, reached through a dot or given as an option. A local variable that both happen to have is
 * no need.
 */
function usesName(oracle: string, name: string): boolean {
  return new RegExp(`(\\.|::)${name}\\b|\\b${name}(\\(|:(?!=))`).test(
    oracle.replace(/(["'`]).*?\1/g, '""'),
  );
}
