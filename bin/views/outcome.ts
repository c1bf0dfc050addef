import { shellWords } from '../../adapters/text/shell.ts';
import { findSandbox } from '../../domain/bench/bench.ts';
import { counted } from '../../domain/bench/words.ts';
import type { BuildRequest, RunResult } from '../../workflows/run/execute.ts';
import { EXIT } from '../../workflows/run/exit-codes.ts';
import type { RunCounts } from '../../workflows/run/run.ts';
import { matrixText } from './matrix.ts';
import { planText } from './plan.ts';
import { reportText } from './published.ts';
import { paragraphs } from './text.ts';

const REFUSALS = {
  void: 'That approval is void: the plan has changed, or it has been used. Nothing was started.',
  budget: 'The next drive could take this run past --max-cost, so it was not started.',
};

/** What a target prints at its end. */
export async function outcomeText(
  result: RunResult,
  request: BuildRequest & { wasInTui: boolean },
): Promise<string> {
  const { run, status, plan, published, exitCode } = result;
  const matrix = matrixText(status);
  const unexplained = [...run.errors].filter(
    ({ message }) => !matrix.includes(message.split('\n')[0] ?? ''),
  );
  const hasResults = status.cells.some(({ entry }) => entry) || !request.spending;
  const isWaiting = exitCode !== EXIT.approval && plan.offers.length > 0;
  return paragraphs([
    matrix,
    unexplained.map(({ message }) => `error: ${message}`).join('\n'),
    [countsText(run.ran), isWaiting && notDrivenText(result)].filter(Boolean).join(' '),
    published && hasResults && reportText(run.matrix.bench, published),
    exitCode === EXIT.approval && (await approvalText(result, request.wasInTui)),
  ]);
}

function notDrivenText({ plan, isSettled }: RunResult): string {
  const reason = isSettled ? ', since they would not change the choice' : '';
  return `${counted(plan.offers.length, 'cell')} not driven${reason}.`;
}

function countsText(ran: RunCounts): string {
  const counts = Object.entries(ran).filter(([, count]) => count > 0);
  if (counts.length === 0) return 'Nothing had to run.';
  return `Ran ${counts.map(([rule, count]) => `${rule} ${count}`).join(', ')}.`;
}

export async function approvalText(
  { run, plan, refusal }: RunResult,
  wasInTui: boolean,
): Promise<string> {
  if (wasInTui) return 'Nothing was approved.';
  const why = refusal && REFUSALS[refusal];
  if (plan.offers.length === 0) return paragraphs([why, 'Nothing is left to approve.']);
  const { unavailableReason, stoppedEngine } = await findSandbox(run.matrix.bench);
  if (stoppedEngine) {
    // The digest covers the sandbox, so it would be void once there is one.
    const next = `No agent can start yet: ${unavailableReason}. Then run this again.`;
    return paragraphs([why, planText(plan), next]);
  }
  const command = shellWords([
    'bakeoff',
    ...argumentsWithoutApproval(),
    ...(unavailableReason ? ['--sandbox', 'none'] : []),
  ]);
  return paragraphs([
    why,
    planText(plan),
    unavailableReason &&
      `Agents would be able to read this machine, the answers included: ${unavailableReason}.`,
    `To run exactly this plan:\n  ${command} --approve ${plan.digest}`,
  ]);
}

export function argumentsWithoutApproval(): string[] {
  const given = process.argv.slice(2);
  return given.filter(
    (word, index) => !/^--(approve(=|$)|yes$)/.test(word) && given[index - 1] !== '--approve',
  );
}
