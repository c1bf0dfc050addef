import type { Command } from 'commander';
import type { Target } from '../../workflows/run/targets.ts';
import { buildTarget } from '../build.ts';
import { matrixCommand, type SharedFlags } from '../flags.ts';

function targetCommand(target: Target, description: string): Command {
  return matrixCommand(target, description).action(
    async (flags: SharedFlags & { strength?: boolean; again?: boolean }) => {
      await buildTarget({ target, flags, strength: flags.strength, again: flags.again });
    },
  );
}

export function cloneCommand(): Command {
  return targetCommand('clone', "mirror the repository and find each bug's commits");
}

export function installCommand(): Command {
  return targetCommand('install', 'install each set of dependencies, once');
}

export function armCommand(): Command {
  return targetCommand(
    'arm',
    "prove that each bug's oracle (its hidden tests) fails before the fix and passes after",
  )
    .alias('verify')
    .option('--again', 'arm even the bugs whose proof is current')
    .option('--strength', 'also find the hunks of the real fix that the oracle does not need');
}
