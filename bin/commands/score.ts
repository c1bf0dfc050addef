import { resolve } from 'node:path';
import type { Command } from 'commander';
import { type Matrix, onlyCell } from '../../rules/bench/matrix.ts';
import { importTree } from '../../rules/drive/by-hand.ts';
import { Run } from '../../rules/run.ts';
import { buildTarget } from '../build-target.ts';
import { withLog } from '../execute.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';

interface Flags extends SharedFlags {
  tree?: string;
}

export function scoreCommand(): Command {
  return matrixCommand('score', 'judge the attempts that are already paid for')
    .option('--tree <dir>', "record this folder as one cell's attempt, labelled as imported", (path) => resolve(path))
    .action(async (flags: Flags) => {
      const matrix = await matrixFrom(flags);
      if (flags.tree) await importFrom(flags.tree, matrix, flags);
      await buildTarget({ target: 'score', flags }, matrix);
    });
}

function importFrom(folder: string, matrix: Matrix, flags: Flags): Promise<void> {
  const cell = onlyCell(matrix, 'score --tree');
  return withLog(flags, async (options) => {
    const run = new Run(matrix, 'audit', options);
    await run.advance();
    await importTree(run, cell, folder);
  });
}
