import { resolve } from 'node:path';
import type { Command } from 'commander';
import { labelOf } from '../../adapters/services/known.ts';
import { handoffFiles } from '../../domain/attempt/handoff.ts';
import { onlyCell } from '../../domain/bench/matrix.ts';
import { commandFor } from '../../workflows/readiness/commands.ts';
import { exportCell, refuseUnlessEmpty } from '../../workflows/run/by-hand.ts';
import { EXIT } from '../../workflows/run/exit-codes.ts';
import { buildTarget, executeWithLog, showResult } from '../build.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { fromUser } from '../views/paths.ts';
import { print, printWarnings } from '../views/print.ts';

export function prepareCommand(): Command {
  return matrixCommand('prepare', "write each cell's prompt and handoff")
    .option(
      '--to <dir>',
      "also write one cell's workspace here, to drive an agent by hand",
      (path) => resolve(path),
    )
    .action(async (flags: SharedFlags & { to?: string }) => {
      if (flags.to) await prepareCopy(flags, flags.to);
      else await buildTarget({ target: 'prepare', flags });
    });
}

async function prepareCopy(flags: SharedFlags, folder: string): Promise<void> {
  const matrix = await matrixFrom(flags);
  const cell = onlyCell(matrix, 'prepare --to');
  refuseUnlessEmpty(folder);
  const request = { target: 'audit', flags } as const;
  const result = await executeWithLog(matrix, request);
  if (result.exitCode !== EXIT.done) return showResult(result, request);

  await exportCell(result.run, cell, folder);
  const prompt = handoffFiles(cell)['prompt file'];
  const services = cell.bug.settings.services?.map(labelOf).join(', ');
  if (services)
    printWarnings([
      `The copy has no services. For the agent to run the tests, start ${services} yourself.`,
    ]);
  await showResult(result, request, { to: folder, prompt });
  if (flags.json) return;
  print(`\nWorkspace: ${fromUser(folder)}\nPrompt: ${fromUser(prompt)}`);
  print(`When the agent is done:\n  ${commandFor(matrix, 'score', cell, '--tree', folder)}`);
}
