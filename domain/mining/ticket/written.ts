import { withBugChanged } from '../../../manifest/edit.ts';
import type { Kind } from '../../../manifest/types.ts';
import { claimForAgent, type LaunchContext, launch } from '../../attempt/launch.ts';
import { readSolution } from '../../audit/solution.ts';
import type { Candidate } from '../../bench/candidates.ts';
import { type Cell, cellOf } from '../../bench/cell.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { AttemptStatus, UsableAttempt } from '../../evidence/attempts.ts';
import { FILES } from '../../evidence/documents.ts';
import type { Armed } from '../../judge/arming.ts';
import { editManifest } from '../manifest-file.ts';
import { type Evidence, readExamples } from './compose.ts';
import { withInterface } from './interface.ts';
import { markedEntry, splitTicket, type Ticket } from './marks.ts';

const TICKET_FILE = 'TICKET.md';

const MOST_DIFF = 60_000;

const FIX_PROMPT = `The repository in the current directory has a bug. The commit below fixed it later.
Write the report that a user who met this bug would have filed, into a new file ${TICKET_FILE}. Its first line is the title.
Say what they did, what happened and what they expected, in enough detail that a fix can be judged by the commit's tests.
Give nothing of the fix away: no file names, no lines of its code or tests, no test titles, and no advice. Change no other file.`;

const FEATURE_PROMPT = `The repository in the current directory lacks a feature. The commit below added it later.
Write the request that a user who wanted this feature would have filed, into a new file ${TICKET_FILE}. Its first line is the title.
Say what it is for and how it should behave, with each name, option and message that a caller relies on, in enough detail that the work can be judged by the commit's tests.
Give nothing of the implementation away: no file names, no lines of its code or tests, no test titles, and no advice. Change no other file.`;

/** These are in the keys of paid tickets. */
export const TICKET_PROMPTS: Record<Kind, string> = { fix: FIX_PROMPT, feature: FEATURE_PROMPT };

/** In no key, so a ticket that was paid for without it is not paid for again. */
const EXAMPLE_PROMPT = 'These are the only examples from the tests that you may show.';

/** A ticket is stored like an attempt, in a slot beside the bug's cells. */
export function ticketCell(bug: Bug, candidate: Candidate): Cell {
  const name = `${bug.name}/_tickets/${candidate.key}`;
  return { ...cellOf(bug, candidate, 1), name, slot: bug.bench.ledger.slot(name) };
}

async function promptFor(bug: Bug, resolved: ResolvedBug, arming: Armed): Promise<string> {
  const diff = await bug.mirror.diff(resolved.baseline, resolved.fix);
  const solution = await readSolution(bug, resolved, arming.proof);
  const example = await readExamples(bug, { resolved, arming, solution });
  const observed = example && `${EXAMPLE_PROMPT}\n\n${example.text}`;
  return [TICKET_PROMPTS[bug.kind], observed, diff.toString().slice(0, MOST_DIFF)]
    .filter(Boolean)
    .join('\n\n');
}

/** Puts what the agent wrote into the manifest, marked like any other ticket. False if it wrote nothing. */
export async function adoptTicket(
  { bug, ...evidence }: { bug: Bug } & Evidence,
  { entry, attempt }: UsableAttempt,
): Promise<boolean> {
  const { mirror } = bug;
  const { solution } = evidence;
  const patch = entry.bytes(FILES.patch) ?? Buffer.alloc(0);
  const tree = await mirror.applyPatch(String(attempt.key.inputs.baseline), patch);
  const written = (await mirror.texts(tree, [TICKET_FILE])).get(TICKET_FILE) ?? '';
  const told = splitTicket(written);
  if (!told.title) return false;
  const example = await readExamples(bug, evidence);
  const ticket: Ticket = {
    ...told,
    ticketSource: 'agent',
    exampleFrom: example?.from,
    exampleIsAll: example?.isAll,
  };
  const changes = markedEntry(bug, withInterface(ticket, solution), solution);
  editManifest(bug.project, (text) => withBugChanged(text, bug.id, changes));
  return true;
}

export async function launchTicketWriter(
  cell: Cell,
  { resolved, arming }: { resolved: ResolvedBug; arming: Armed },
  context: LaunchContext,
): Promise<AttemptStatus> {
  const claim = await claimForAgent(cell, resolved, { key: context.key });
  const prompt = await promptFor(cell.bug, resolved, arming);
  return launch(cell, { prompt, tree: resolved.baseline, layers: [], claim }, context);
}
