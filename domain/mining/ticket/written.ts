import { withBugChanged } from '../../../manifest/edit.ts';
import { claimForAgent, type LaunchContext, launch } from '../../attempt/launch.ts';
import { readSolution, type Solution } from '../../audit/solution.ts';
import type { Candidate } from '../../bench/candidates.ts';
import { type Cell, cellOf } from '../../bench/cell.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { AttemptStatus, UsableAttempt } from '../../evidence/attempts.ts';
import { FILES } from '../../evidence/documents.ts';
import type { Armed } from '../../judge/arming.ts';
import { editManifest } from '../manifest-file.ts';
import { findExample } from './example.ts';
import { withInterface } from './interface.ts';
import { markedEntry, splitTicket, type Ticket } from './marks.ts';

const TICKET_FILE = 'TICKET.md';

const MOST_DIFF = 60_000;

export const TICKET_PROMPT = `The repository in the current directory has a bug. The commit below fixed it later.
Write the report that a user who met this bug would have filed, into a new file ${TICKET_FILE}. Its first line is the title.
Say what they did, what happened and what they expected, in enough detail that a fix can be judged by the commit's tests.
Give nothing of the fix away: no file names, no lines of its code or tests, no test titles, and no advice. Change no other file.`;

/** In no key, so a ticket that was paid for without it is not paid for again. */
const EXAMPLE_PROMPT =
  'This failure was observed before the fix. It is the one example from the tests that the report may show.';

/** A ticket is stored like an attempt, in a slot beside the bug's cells. */
export function ticketCell(bug: Bug, candidate: Candidate): Cell {
  return cellOf(bug, candidate, 1, `${bug.name}/_tickets/${candidate.key}`);
}

async function promptFor(bug: Bug, resolved: ResolvedBug, arming: Armed): Promise<string> {
  const diff = await bug.mirror.diff(resolved.baseline, resolved.fix);
  const example = await findExample(arming, await readSolution(bug, resolved, arming.proof));
  const observed = example && `${EXAMPLE_PROMPT}\n\n${example.text}`;
  return [TICKET_PROMPT, observed, diff.toString().slice(0, MOST_DIFF)]
    .filter(Boolean)
    .join('\n\n');
}

/** Puts what the agent wrote into the manifest, marked like any other ticket. False if it wrote nothing. */
export async function adoptTicket(
  { bug, arming, solution }: { bug: Bug; arming: Armed; solution: Solution },
  { entry, attempt }: UsableAttempt,
): Promise<boolean> {
  const { mirror } = bug;
  const patch = entry.bytes(FILES.patch) ?? Buffer.alloc(0);
  const tree = await mirror.applyPatch(String(attempt.key.inputs.baseline), patch);
  const written = (await mirror.texts(tree, [TICKET_FILE])).get(TICKET_FILE) ?? '';
  const told = splitTicket(written);
  if (!told.title) return false;
  const example = await findExample(arming, solution);
  const ticket: Ticket = {
    ...told,
    ticketSource: 'agent',
    exampleFrom: example && [example.from],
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
