import { sha256 } from '../cache/digest.ts';
import type { Cell } from '../domain/bench/cell.ts';
import { driveKeyInputs } from '../domain/evidence/drive-key.ts';
import { withoutLeftOut } from '../domain/judge/left-out.ts';
import { launchTicketWriter, TICKET_PROMPTS } from '../domain/mining/ticket/written.ts';
import { defineRule } from '../pipeline/rule.ts';
import { PAID_ATTEMPT } from './drive.ts';
import { inspect } from './inspect.ts';
import { prove } from './prove.ts';
import { snapshot } from './snapshot.ts';

/**
 * Has an agent that is shown the fix write the bug's ticket. It is paid, behind the same gate as a
 * drive.
 */
export const writeTicket = defineRule({
  name: 'ticket',
  version: 1,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ resolved: inspect(cell.bug) }),
  gates: (cell) => ({ worktree: snapshot(cell.bug), arming: prove(cell.bug) }),
  inputs: (cell, { resolved }) => ({
    ...driveKeyInputs(cell, resolved.baseline, ''),
    prompt: sha256(TICKET_PROMPTS[cell.bug.kind]),
    fix: resolved.fix,
  }),
  run: (cell, given, context) =>
    launchTicketWriter(cell, { ...given, arming: withoutLeftOut(given.arming, cell.bug) }, context),
  ...PAID_ATTEMPT,
});
