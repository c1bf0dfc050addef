import type { Issue } from '../../../adapters/remote/github.ts';
import type { BugEntry } from '../../../manifest/edit.ts';
import { type Solution, withoutExample } from '../../audit/solution.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { Armed } from '../../judge/arming.ts';
import { findBehaviours, printBehaviours } from './behaviours.ts';
import { readChangelogEntry } from './changelog.ts';
import { describeChange } from './description.ts';
import {
  printDocumentation,
  readAddedDocComments,
  readAddedDocumentation,
} from './documentation.ts';
import { type Examples, findExamples } from './example.ts';
import { withInterface } from './interface.ts';
import { markedEntry, splitTicket, type Ticket } from './marks.ts';

/** All that a ticket can be made from. */
export interface TicketSources {
  /** The issue that the commit closed, or else its pull request. */
  issue?: Issue;
  changelog: string;
  message: string;
  /** The paragraphs that a feature adds to the documents, and to the comments of its interface. */
  documentation: string[];
  examples?: Examples;
  /** What each of a feature's tests is about. */
  behaviours?: string[];
}

export interface Evidence {
  resolved: ResolvedBug;
  arming: Armed;
  solution: Solution;
}

const LONGEST_TITLE = 160;

export async function readTicketSources(
  bug: Bug,
  { resolved, arming, solution }: Evidence,
  { message, issue }: Pick<TicketSources, 'message' | 'issue'>,
): Promise<TicketSources> {
  const { kind } = bug;
  const changelog = await readChangelogEntry(bug, resolved);
  const before = await readOracleBefore(bug, resolved, solution);
  const told = `${changelog}\n${message}`;
  const examples = await findExamples({ kind, arming, solution, before, told });
  const sources = { issue, changelog, message, examples };
  if (kind === 'fix') return { ...sources, documentation: [] };
  const documentation = [
    ...(await readAddedDocComments(bug, resolved, solution)),
    ...(await readAddedDocumentation(bug, resolved)),
  ];
  const behaviours = await findBehaviours(solution, before, bug.oracle.leaveOut);
  return { ...sources, documentation, behaviours };
}

export async function readExamples(
  bug: Bug,
  { resolved, arming, solution }: Evidence,
): Promise<Examples | undefined> {
  const before = await readOracleBefore(bug, resolved, solution);
  return findExamples({ kind: bug.kind, arming, solution, before, told: '' });
}

/** The oracle's files as the baseline has them. */
function readOracleBefore(
  { mirror }: Bug,
  { baseline }: ResolvedBug,
  { oracleFiles }: Solution,
): Promise<Map<string, string>> {
  return mirror.texts(baseline, [...oracleFiles.keys()]);
}

/** What a user might have filed, from the best source that there is. */
export function ticketFor(bug: Bug, sources: TicketSources, solution: Solution): BugEntry {
  const issue = sources.issue?.isPullRequest ? undefined : sources.issue;
  const whole = withInterface(withPlaces(tell(bug, sources, solution), solution), solution);
  return { ...markedEntry(bug, whole, solution), issue_url: issue?.url };
}

/** The reporter of a bug gave their own example. A request seldom says how the feature came out. */
function tell(bug: Bug, sources: TicketSources, solution: Solution): Ticket {
  const { issue } = sources;
  if (!issue || issue.isPullRequest)
    return withDetails(fromRepository(bug, sources, solution), sources, solution);
  const asked = fromIssue(issue);
  if (bug.kind === 'fix') return asked;
  const built = fromRepository(
    bug,
    { ...sources, issue: undefined, examples: undefined },
    solution,
  );
  const decided = [built.title && withFullStop(built.title), built.ticket].join(' ').trim();
  const ticket = [asked.ticket, decided && `What was decided: ${decided}`].filter(Boolean);
  return withDetails({ ...asked, ticket: ticket.join('\n\n') }, sources, solution);
}

/** An example or a document may hold a name, but it does not say from which module to take it. */
function withPlaces(told: Ticket, solution: Solution): Ticket {
  const needs = { ...solution.needs, names: [], texts: [] };
  const places = withInterface({ ...told, title: '', ticket: '' }, { ...solution, needs }).ticket;
  return { ...told, ticket: [told.ticket, places].filter(Boolean).join('\n\n') };
}

function fromIssue({ title, body }: Issue): Ticket {
  return { ...splitTicket(`${title}\n${body}`), ticketSource: 'issue', exampleFrom: undefined };
}

function fromRepository({ kind }: Bug, sources: TicketSources, solution: Solution): Ticket {
  const { issue, examples } = sources;
  const told = { ...sources, request: issue && `${issue.title}\n\n${issue.body}` };
  const { source, sentences } = describeChange(kind, told, solution, examples !== undefined);
  const [first, ...rest] = sentences;
  if (!first)
    return {
      title: examples?.title ?? '',
      ticket: '',
      ticketSource: examples ? 'observed' : source,
    };
  const isLong = first.length > LONGEST_TITLE;
  return {
    title: isLong ? `${first.slice(0, LONGEST_TITLE).replace(/ \S*$/, '')}…` : first,
    ticket: (isLong ? sentences : rest).map(withFullStop).join(' '),
    ticketSource: source,
  };
}

function withDetails(
  told: Ticket,
  { documentation, examples, behaviours }: TicketSources,
  solution: Solution,
): Ticket {
  const rest = [told.title, told.ticket, examples?.text].join('\n');
  const documented = printDocumentation(
    documentation,
    rest,
    withoutExample(solution, examples?.from),
  );
  const parts = [told.ticket, documented, examples?.text, printBehaviours(behaviours)];
  return {
    ...told,
    ticket: parts.filter(Boolean).join('\n\n'),
    exampleFrom: examples?.from,
    exampleIsAll: examples?.isAll,
  };
}

function withFullStop(sentence: string): string {
  return /[.!?]$/.test(sentence) ? sentence : `${sentence}.`;
}
