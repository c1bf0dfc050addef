import { shellWords } from '../../adapters/shell.ts';
import { type Bench, sandboxOf } from '../../rules/bench/bench.ts';
import type { Tally } from '../../rules/run.ts';
import { reportPath } from '../../rules/summarize/summarize.ts';
import { counted } from '../../rules/words.ts';
import type { Finish, Request } from '../execute.ts';
import { EXIT } from '../exit.ts';
import { wantsTui } from '../tui/index.ts';
import { matrixText } from './matrix.ts';
import { fromUser } from './paths.ts';
import { planText } from './plan.ts';
import { paragraphs } from './text.ts';

const REFUSALS = {
  void: 'That approval is void: the plan has changed, or it has been used. Nothing was started.',
  budget: 'The next drive could take this run past --max-cost, so it was not started.',
};

/** What a target prints at its end. */
export async function outcomeText(finish: Finish, request: Request): Promise<string> {
  const { run, survey, plan, headline, exitCode } = finish;
  const matrix = matrixText(survey);
  const unexplained = [...run.errors].filter(
    ({ message }) => !matrix.includes(message.split('\n')[0] ?? ''),
  );
  const hasResults = survey.cells.some(({ evidence }) => evidence) || !request.spending;
  const isWaiting = exitCode !== EXIT.approval && plan.offers.length > 0;
  return paragraphs([
    matrix,
    unexplained.map(({ message }) => `error: ${message}`).join('\n'),
    [tallyText(run.ran), isWaiting && `${counted(plan.offers.length, 'cell')} not driven.`]
      .filter(Boolean)
      .join(' '),
    headline && hasResults && reportText(run.matrix.bench, headline),
    exitCode === EXIT.approval &&
      (wantsTui(request) ? 'Nothing was approved.' : await approvalText(finish)),
  ]);
}

export function reportText(bench: Bench, headline: string): string {
  const place = (name: string): string => fromUser(reportPath(bench, name));
  return `${headline}\nReport: ${place('report.md')}\n  Page: ${place('report.html')}`;
}

function tallyText(ran: Tally): string {
  const counts = Object.entries(ran).filter(([, count]) => count > 0);
  if (counts.length === 0) return 'Nothing had to run.';
  return `Ran ${counts.map(([rule, count]) => `${rule} ${count}`).join(', ')}.`;
}

async function approvalText({ run, plan, refusal }: Finish): Promise<string> {
  const why = refusal && REFUSALS[refusal];
  if (plan.offers.length === 0) return paragraphs([why, 'Nothing is left to approve.']);
  const { lack } = await sandboxOf(run.matrix.bench);
  const command = shellWords([
    'bakeoff',
    ...argumentsWithoutApproval(),
    ...(lack ? ['--sandbox', 'none'] : []),
  ]);
  return paragraphs([
    why,
    planText(plan),
    lack && `Agents would be able to read this machine, the answers included: ${lack}.`,
    `To run exactly this plan:\n  ${command} --approve ${plan.digest}`,
  ]);
}

export function argumentsWithoutApproval(): string[] {
  const given = process.argv.slice(2);
  return given.filter(
    (word, index) => !/^--(approve(=|$)|yes$)/.test(word) && given[index - 1] !== '--approve',
  );
}
