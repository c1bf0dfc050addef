import { wholeWord } from '../../adapters/text/regexp.ts';
import type { Bug } from '../bench/project.ts';
import { testCommandIn } from '../bench/prompt.ts';
import { blocks, type Finding, warns } from './finding.ts';
import { type Solution, withoutExample, withoutSpaces } from './solution.ts';
import { findUnfairness, withoutNeeds } from './untold.ts';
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
  const { needs } = solution;
  const rest = withoutNeeds(text, needs);
  const needed = [...needs.modules, ...needs.members.map(({ path }) => path)];
  const path = solution.paths.find((one) => mentions(text, one) && !needed.includes(one));
  const hinted = solution.names.filter(
    (name) => looksLikeCode(name) && mentions(rest, name) && !mentions(solution.oracleText, name),
  );
  const fault = isJudgedByWording(bug) && findWordingFault(bug);
  // A fix's tests may be named after its cause. A feature's are named after what is wanted.
  const titles = bug.kind === 'feature' ? [] : solution.titles;
  return [
    ...leaksIn(rest, 'The ticket', { ...withoutExample(solution, bug.exampleFrom), titles }),
    weakness(bug, text),
    fault && warns(fault.name, fault.reason),
    path &&
      blocks(
        'fix-path',
        `The ticket names ${path}, which the fix changed. Describe only the symptom.`,
      ),
    hinted.length > 0 &&
      warns('fix-name', `The ticket uses names that the fix introduces: ${hinted.join(', ')}.`),
    findUnfairness(text, needs),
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

/** In camel case or snake case, and so no word of a sentence. */
export function looksLikeCode(name: string): boolean {
  return /[a-z][A-Z]|\w_\w/.test(name);
}

function mentions(text: string, word: string): boolean {
  return wholeWord(word).test(text);
}
