import { sha256 } from '../../cache/digest.ts';
import { withBugChanged } from '../../manifest/edit.ts';
import { defineRule } from '../../pipeline/rule.ts';
import type { Candidate } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { currentStanding, PAID_ATTEMPT, type Usable } from '../drive/drive.ts';
import { driveInputs } from '../drive/key.ts';
import { claimForAgent, launch } from '../drive/launch.ts';
import { holding } from '../drive/record.ts';
import { FILES } from '../evidence/documents.ts';
import { type Facts, inspect } from '../inspect.ts';
import { snapshot } from '../snapshot.ts';
import { editManifest } from './manifest-file.ts';

const TICKET_FILE = 'TICKET.md';
const MOST_DIFF = 60_000;

const REQUEST = `The repository in the current directory has a bug. The commit below fixed it later.
Write the report that a user who met this bug would have filed, into a new file ${TICKET_FILE}. Its first line is the title.
Say what they did, what happened and what they expected, in enough detail that a fix can be judged by the commit's tests.
Give nothing of the fix away: no file names, no lines of its code or tests, no test titles, and no advice. Change no other file.`;

/** A ticket is stored like an attempt, in a slot beside the bug's cells. */
export function ticketCell(bug: Bug, candidate: Candidate): Cell {
  return { bug, candidate, trial: 1, name: `${bug.name}/_tickets/${candidate.key}` };
}

/** Has an agent that is shown the fix write the bug's ticket. It is paid, behind the same gate as a drive. */
export const writeTicket = defineRule({
  name: 'ticket',
  version: 1,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ facts: inspect(cell.bug) }),
  gates: (cell) => ({ worktree: snapshot(cell.bug) }),
  inputs: (cell, { facts }) => ({
    ...driveInputs(cell, facts.baseline, ''),
    prompt: sha256(REQUEST),
    fix: facts.fix,
  }),
  async run(cell, { facts }, context) {
    const claim = await claimForAgent(cell, facts, { key: context.key });
    const brief = {
      prompt: await promptFor(cell.bug, facts),
      tree: facts.baseline,
      layers: [],
      claim,
    };
    await holding(cell, () => launch(cell, brief, context));
    return currentStanding(cell, context.key);
  },
  ...PAID_ATTEMPT,
});

async function promptFor(bug: Bug, facts: Facts): Promise<string> {
  const diff = await bug.project.mirror.diff(facts.baseline, facts.fix);
  return `${REQUEST}\n\n${diff.toString().slice(0, MOST_DIFF)}`;
}

/** Puts what the agent wrote into the manifest. False if it wrote nothing. */
export async function adoptTicket(bug: Bug, { entry, attempt }: Usable): Promise<boolean> {
  const { mirror } = bug.project;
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
