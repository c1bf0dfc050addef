import { resolve } from 'node:path';
import type { Command } from 'commander';
import { acceptInterrupted } from '../../domain/attempt/recover.ts';
import { type Matrix, onlyCell } from '../../domain/bench/matrix.ts';
import { importTree } from '../../workflows/run/by-hand.ts';
import { Run } from '../../workflows/run/run.ts';
import { buildTarget } from '../build.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { withLog } from '../with-log.ts';

interface Flags extends SharedFlags {
  tree?: string;
  acceptInterrupted?: boolean;
  again?: boolean;
}

export function scoreCommand(): Command {
  return matrixCommand('score', 'judge the attempts that are already paid for')
    .option(
      '--tree <dir>',
      "record this folder as one cell's attempt, labelled as imported",
      (path) => resolve(path),
    )
    .option('--again', 'score even the attempts whose verdict is current; it is free')
    .option('--accept-interrupted', 'score interrupted attempts as they stand')
    .action(async (flags: Flags) => {
      const matrix = await matrixFrom(flags);
      if (flags.tree) await importFrom(flags.tree, matrix, flags);
      if (flags.acceptInterrupted) await accept(matrix, flags);
      await buildTarget({ target: 'score', flags, again: flags.again }, matrix);
    });
}

function importFrom(folder: string, matrix: Matrix, flags: Flags): Promise<void> {
  const cell = onlyCell(matrix, 'score --tree');
  return withLog(flags, async (options) => {
    const run = new Run(matrix, 'audit', options);
    await run.doFreeWork();
    await importTree(run, cell, folder);
  });
}

/** The run first stores whatever a crash left. */
async function accept(matrix: Matrix, flags: Flags): Promise<void> {
  await withLog(flags, (options) => new Run(matrix, 'drive', options).doFreeWork());
  for (const cell of matrix.cells) acceptInterrupted(cell);
}
