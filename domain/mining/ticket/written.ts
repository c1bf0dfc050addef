import { withBugChanged } from '../../../manifest/edit.ts';
import { claimForAgent, type LaunchContext, launch } from '../../attempt/launch.ts';
import type { Candidate } from '../../bench/candidates.ts';
import { type Cell, cellOf } from '../../bench/cell.ts';
import type { Bug } from '../../bench/project.ts';
import type { ResolvedBug } from '../../bench/resolved-bug.ts';
import type { AttemptStatus, UsableAttempt } from '../../evidence/attempts.ts';
import { FILES } from '../../evidence/documents.ts';
import { editManifest } from '../manifest-file.ts';

const TICKET_FILE = 'TICKET.md';

const MOST_DIFF = 60_000;

export const TICKET_PROMPT = `The repository in the current directory has a bug. The commit below fixed it later.
Write the report that a user who met this bug would have filed, into a new file ${TICKET_FILE}. Its first line is the title.
Say what they did, what happened and what they expected, in enough detail that a fix can be judged by the commit's tests.
Give nothing of the fix away: no file names, no lines of its code or tests, no test titles, and no advice. Change no other file.`;

/** A ticket is stored like an attempt, in a slot beside the bug's cells. */
export function ticketCell(bug: Bug, candidate: Candidate): Cell {
  return cellOf(bug, candidate, 1, `${bug.name}/_tickets/${candidate.key}`);
}

async function promptFor(bug: Bug, resolved: ResolvedBug): Promise<string> {
  const diff = await bug.mirror.diff(resolved.baseline, resolved.fix);
  return `${TICKET_PROMPT}\n\n${diff.toString().slice(0, MOST_DIFF)}`;
}

/** Puts what the agent wrote into the manifest. False if it wrote nothing. */
export async function adoptTicket(bug: Bug, { entry, attempt }: UsableAttempt): Promise<boolean> {
  const { mirror } = bug;
  const patch = entry.bytes(FILES.patch) ?? Buffer.alloc(0);
  const tree = await mirror.applyPatch(String(attempt.key.inputs.baseline), patch);
  const written = (await mirror.texts(tree, [TICKET_FILE])).get(TICKET_FILE) ?? '';
  const [title = '', ...body] = written.trim().split('\n');
  if (!title) return false;
  const told = { title: title.replace(/^#+ */, ''), ticket: `${body.join('\n').trim()}\n` };
  const changes = { ...told, ticket_source: 'agent', needs_review: undefined };
  editManifest(bug.project, (text) => withBugChanged(text, bug.id, changes));
  return true;
}

export async function launchTicketWriter(
  cell: Cell,
  resolved: ResolvedBug,
  context: LaunchContext,
): Promise<AttemptStatus> {
  const claim = await claimForAgent(cell, resolved, { key: context.key });
  const prompt = await promptFor(cell.bug, resolved);
  return launch(cell, { prompt, tree: resolved.baseline, layers: [], claim }, context);
}
