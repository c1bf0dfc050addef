import { type Command, Option } from 'commander';
import { completionLabels } from '../../workflows/readiness/pages.ts';
import { probeMessages } from '../../workflows/readiness/probes.ts';
import { type Preparation, type Smoke, smoke } from '../../workflows/readiness/smoke.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { statusJson } from '../views/json.ts';
import { matrixText } from '../views/matrix.ts';
import { fromUser } from '../views/paths.ts';
import { print, printJson } from '../views/print.ts';
import { atMost, paragraphs } from '../views/text.ts';
import { withLog } from '../with-log.ts';

export function smokeCommand(): Command {
  return matrixCommand(
    'smoke',
    'the whole no-cost gate: preflight, arming, audit, readiness and a rehearsal',
  )
    .addOption(
      new Option('--prepare <cells>', 'which cells to prepare')
        .choices(['first', 'all', 'none'])
        .default('first'),
    )
    .action(async (flags: SharedFlags & { prepare: Preparation }) => {
      const matrix = await matrixFrom(flags);
      const result = await withLog(flags, (options) => smoke(matrix, flags.prepare, options));
      const { status, page, completion, ...rest } = result;
      if (flags.json) {
        printJson({
          ...rest,
          ...statusJson(status),
          checks: completion.checks,
          completion,
          markdown: page,
        });
      } else print(smokeText(result));
      passOrFail(result.ok);
    });
}

function smokeText({
  ok,
  status,
  readiness,
  completion,
  handoffs,
  probes,
  rehearsed,
  errors,
  page,
}: Smoke): string {
  const prepared = `${handoffs.prepared_cells} of ${handoffs.selected_cells} prepared`;
  const outcome = ok ? 'passed' : 'failed';
  const labels = [
    `Preflight: ${readiness.ok ? 'ready' : 'blocked'}`,
    ...probes.map(({ candidate, status }) => `Agent of ${candidate}: ${status}`),
    `Arming: ${readiness.arming.verified ? 'verified' : 'not captured'}`,
    `Handoff audit: ${handoffs.ok ? 'ready' : 'blocked'}, ${prepared}`,
    `Rehearsal of drive, score and summarize: ${rehearsed ? outcome : 'not run'}`,
    ...completionLabels(completion).filter((label) => /^(No-cost|Ready|Result|Live)/.test(label)),
  ];
  return paragraphs([
    matrixText(status),
    ok &&
      completion.drive_commands.length > 0 &&
      `To drive:\n${atMost(3, completion.drive_commands).join('\n')}`,
    labels.join('\n'),
    probeMessages(probes, 'unproved')
      .map((warning) => `warning: ${warning}`)
      .join('\n'),
    errors.map((error) => `error: ${error}`).join('\n'),
    `Smoke ${outcome}. Readiness: ${fromUser(page)}`,
  ]);
}
