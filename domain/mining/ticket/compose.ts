import type { Issue } from '../../../adapters/remote/github.ts';
import type { BugEntry } from '../../../manifest/edit.ts';
import type { TicketSource } from '../../../manifest/types.ts';
import type { Solution } from '../../audit/solution.ts';
import {
  dictatesChange,
  tellsOfFixedCode,
  tellsSymptom,
  tellsWantedBehaviour,
} from '../../audit/wording.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { Armed } from '../../judge/arming.ts';
import { withoutMergeLine } from '../merges.ts';
import { readChangelogEntry } from './changelog.ts';
import { type Example, findExample } from './example.ts';
import { withInterface } from './interface.ts';
import { markedEntry, splitTicket, type Ticket } from './marks.ts';
import { wholeSentences } from './sentences.ts';

/** All that a ticket can be made from. */
export interface TicketSources {
  issue?: Issue;
  changelog: string;
  message: string;
  example?: Example;
}

const LONGEST_TITLE = 120;
const LONGEST_OPENING = 400;
const CODE_NAME = /`([\w.]+)(?:\(\))?`|\b(\w*(?:[a-z][A-Z]|_)\w+)/g;
/** A call with a literal in it, and then what it gives. */
const HAS_EXAMPLE = /`[^`]*\(['"\d[{][^`]*`.* (instead of|but) .*`/;

export async function readTicketSources(
  bug: Bug,
  { resolved, arming, solution }: { resolved: ResolvedBug; arming: Armed; solution: Solution },
  { message, issue }: Pick<TicketSources, 'message' | 'issue'>,
): Promise<TicketSources> {
  const changelog = await readChangelogEntry(bug, resolved);
  const example = await findExample(arming, solution, `${changelog}\n${message}`);
  return { issue, changelog, message, example };
}

/** What a user might have filed, from the best source that there is. */
export function ticketFor(bug: Bug, sources: TicketSources, solution: Solution): BugEntry {
  const { issue } = sources;
  const ticket: Ticket = issue
    ? { ...splitTicket(`${issue.title}\n${issue.body}`), ticketSource: 'issue' }
    : fromRepository(sources, solution);
  const whole = withInterface({ exampleFrom: undefined, ...ticket }, solution);
  return { ...markedEntry(bug, whole, solution), issue_url: issue?.url };
}

function fromRepository(
  { changelog, message, example }: TicketSources,
  solution: Solution,
): Ticket {
  const ofCommit = wholeSentences(withoutMergeLine(message), solution);
  const ofBehaviour = ofCommit.filter(
    (one) => isOfBehaviour(one, solution) && !tellsOfFixedCode(one),
  );
  const told: [TicketSource, string[]][] = [
    ['changelog', wholeSentences(changelog, solution).filter((one) => !dictatesChange(one))],
    ['commit', example ? openingOf(ofBehaviour) : ofBehaviour],
  ];
  // With no example, a reviewer needs whatever there is to start from.
  const [ticketSource, sentences] =
    told.find(([, own]) => own.length > 0) ?? (example ? ['observed', []] : ['commit', ofCommit]);
  const isShown = example !== undefined && !HAS_EXAMPLE.test(sentences.join(' '));
  const [first = '', ...rest] = sentences;
  const needsTitle = example && (!first || first.length > LONGEST_TITLE);
  const paragraphs = [
    (needsTitle ? sentences : rest).map(withFullStop).join(' '),
    isShown && example.text,
  ];
  return {
    title: needsTitle ? example.title : first,
    ticket: paragraphs.filter(Boolean).join('\n\n'),
    ticketSource,
    exampleFrom: isShown ? [example.from] : undefined,
    exampleIsAll: isShown && example.isAll,
  };
}

/** A long commit message starts with the symptom, and goes on to the cause and the work. */
function openingOf(sentences: string[]): string[] {
  const lengthUpTo = (index: number): number => sentences.slice(0, index + 1).join(' ').length;
  return sentences.filter((_, index) => index === 0 || lengthUpTo(index) <= LONGEST_OPENING);
}

function withFullStop(sentence: string): string {
  return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
}

/** A name from the code that the tests never use is one of its insides, and points at the cause. */
function isOfBehaviour(sentence: string, { oracleFiles }: Solution): boolean {
  const tests = [...oracleFiles.values()].join('\n');
  const names = [...sentence.matchAll(CODE_NAME)].flatMap(([, quoted, bare]) =>
    (quoted ?? bare ?? '').split('.'),
  );
  if (names.some((name) => !tests.includes(name))) return false;
  return tellsSymptom(sentence) || tellsWantedBehaviour(sentence);
}
