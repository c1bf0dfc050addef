import { findAgent } from '../adapters/agents/index.ts';
import { shellWords } from '../adapters/shell.ts';
import { InputError } from '../manifest/input-error.ts';
import { outputOf } from '../pipeline/outcome.ts';
import type { Plan } from '../pipeline/plan.ts';
import type { Cell } from '../rules/bench/cell.ts';
import type { Usable } from '../rules/drive/drive.ts';
import { refuseUnsafePlan } from '../rules/drive/offer.ts';
import { abandonedEntry, recover } from '../rules/drive/recover.ts';
import { adoptTicket, ticketCell, writeTicket } from '../rules/mine/write-ticket.ts';
import { Run } from '../rules/run.ts';
import { counted } from '../rules/words.ts';
import { EXIT } from './exit.ts';
import { checkSpendingFlags, matrixFrom, type SharedFlags, type SpendingFlags } from './flags.ts';
import { planJson } from './views/json.ts';
import { argumentsWithoutApproval } from './views/outcome.ts';
import { planText } from './views/plan.ts';
import { print, printJson, warn } from './views/print.ts';
import { withLog } from './with-log.ts';

/** `mine --write-tickets`: the same plan, digest and gate as a drive. */
export async function writeTickets(key: string, flags: SharedFlags & SpendingFlags): Promise<void> {
  checkSpendingFlags(flags);
  const matrix = await matrixFrom({ ...flags, candidate: [key] });
  const [candidate] = matrix.candidates;
  if (!candidate || !findAgent(candidate.agent)) {
    throw new InputError(`${key} starts no agent, so it cannot write tickets.`);
  }
  const bugs = matrix.bugs.filter(
    (bug) => flags.bug || bug.needsReview || bug.ticketSource === 'commit',
  );
  const cells = bugs.map((bug) => ticketCell(bug, candidate));
  const { run, plan } = await withLog(flags, async (options, { windDown }) => {
    const run = new Run({ ...matrix, bugs }, 'clone', options);
    return { run, plan: await spendAsFlagged(run, cells, flags, windDown) };
  });
  const written = await adoptAll(run, cells);
  const code = exitCodeOf(plan, cells.length - written.length);
  for (const { message } of run.errors) warn(`error: ${message}`);
  if (flags.json) printJson({ ok: code === EXIT.done, written, plan: planJson(plan) });
  else print(outcomeText(written, cells, plan));
  process.exitCode ??= code;
}

/** Returns what is left to approve. */
async function spendAsFlagged(
  run: Run,
  cells: Cell[],
  flags: SpendingFlags,
  windDown: AbortSignal,
): Promise<Plan> {
  const tasks = cells.map(writeTicket);
  await run.advance();
  for (const cell of cells.filter(abandonedEntry)) await recover(cell);
  await Promise.all(tasks.map((task) => run.build.resolve(task)));
  const offered = run.build.plan(tasks);
  const digest = flags.yes ? offered.digest : flags.approve;
  if (digest !== offered.digest) return offered;
  await refuseUnsafePlan(run.matrix.bench, offered, flags.maxCost);
  await run.build.spend(tasks, digest, { jobs: flags.driveJobs, maxCost: flags.maxCost, windDown });
  return run.build.plan(tasks);
}

function exitCodeOf(plan: Plan, unwritten: number): number {
  if (plan.offers.length > 0) return EXIT.approval;
  return unwritten > 0 ? EXIT.failed : EXIT.done;
}

async function adoptAll(run: Run, cells: Cell[]): Promise<string[]> {
  const written: string[] = [];
  for (const cell of cells) {
    const standing = outputOf(run.peek(writeTicket(cell)));
    if (standing?.status === 'usable' && (await adoptTicket(cell.bug, standing as Usable)))
      written.push(cell.bug.id);
  }
  return written;
}

function outcomeText(written: string[], cells: Cell[], plan: Plan): string {
  if (plan.offers.length === 0) {
    return `Wrote ${written.length} of ${counted(cells.length, 'ticket')}. Check them: bakeoff audit`;
  }
  const command = shellWords(['bakeoff', ...argumentsWithoutApproval(), '--approve', plan.digest]);
  return `${planText(plan)}\n\nTo have exactly these tickets written:\n  ${command}`;
}
