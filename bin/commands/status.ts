import type { Command } from 'commander';
import { emptyTally } from '../../rules/run.ts';
import { plannedDrives } from '../../rules/view/planned.ts';
import { survey } from '../../rules/view/survey.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { planJson, surveyJson } from '../views/json.ts';
import { matrixText } from '../views/matrix.ts';
import { print, printJson } from '../views/print.ts';

export function statusCommand(): Command {
  const command = matrixCommand(
    'status',
    'show the matrix, and what changed for anything stale; only reads',
  );
  return command.action(async (flags: SharedFlags) => {
    const found = await survey(await matrixFrom(flags, { readOnly: true }));
    if (!flags.json) return print(matrixText(found));
    printJson({
      ok: true,
      ran: emptyTally(),
      ...surveyJson(found),
      plan: planJson(await plannedDrives(found)),
    });
  });
}
