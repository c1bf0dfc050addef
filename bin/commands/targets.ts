import type { Command } from 'commander';
import type { Target } from '../../rules/targets.ts';
import { buildTarget } from '../build-target.ts';
import { matrixCommand, type SharedFlags } from '../flags.ts';

function targetCommand(target: Target, description: string): () => Command {
  return () =>
    matrixCommand(target, description).action(async (flags: SharedFlags) => {
      await buildTarget({ target, flags });
    });
}

export const cloneCommand = targetCommand('clone', "mirror the repository and find each bug's commits");
export const installCommand = targetCommand('install', 'install each set of dependencies, once');
export const armCommand = targetCommand('arm', 'prove each oracle RED before the fix and GREEN after');
export const prepareCommand = targetCommand('prepare', "write each cell's prompt and handoff");
export const auditCommand = targetCommand('audit', 'check that no agent will see the answer');
