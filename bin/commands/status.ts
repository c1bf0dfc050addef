import type { Command } from 'commander';
import { emptyRunCounts } from '../../workflows/run/run.ts';
import { readMatrixStatus } from '../../workflows/status/matrix.ts';
import { plannedDrives } from '../../workflows/status/planned.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { planJson, statusJson } from '../views/json.ts';
import { matrixText } from '../views/matrix.ts';
import { print, printJson } from '../views/print.ts';

export function statusCommand(): Command {
  const command = matrixCommand(
    'status',
    'show the matrix, and what changed for anything stale; only reads',
  );
  return command.action(async (flags: SharedFlags) => {
    const matrix = await matrixFrom(flags, { readOnly: true });
    const status = await readMatrixStatus(matrix);
    if (!flags.json) return print(matrixText(status));
    printJson({
      ok: true,
      ran: emptyRunCounts(),
      ...statusJson(status),
      plan: planJson(await plannedDrives(status)),
    });
  });
}
