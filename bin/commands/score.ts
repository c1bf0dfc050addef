import type { Command } from 'commander';
import { buildTarget } from '../build-target.ts';
import { matrixCommand, type SharedFlags } from '../flags.ts';

export function scoreCommand(): Command {
  return matrixCommand('score', 'judge the attempts that are already paid for').action(async (flags: SharedFlags) => {
    await buildTarget({ target: 'score', flags });
  });
}
