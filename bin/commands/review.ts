import { type Command, Option } from 'commander';
import { matrixCommand } from '../flags.ts';
import type { PatchFlags } from '../review/patches.ts';

export function reviewCommand(): Command {
  const decision = (flags: string, description: string): Option =>
    new Option(flags, description).implies({ patches: true });
  return matrixCommand(
    'review',
    'accept, edit or drop each ticket; or accept or reject each solved patch',
  )
    .option('--patches', 'review the solved patches, without seeing whose they are')
    .addOption(
      decision('--accept <id>', 'accept the patch with this id, from the list').conflicts('reject'),
    )
    .addOption(decision('--reject <id>', 'reject it; needs --reason'))
    .addOption(decision('--reason <text>', 'why'))
    .option('--plain', 'print the list, even on a terminal')
    .action(review);
}

async function review(flags: PatchFlags & { patches?: boolean }): Promise<void> {
  if (flags.patches) await (await import('../review/patches.ts')).reviewPatches(flags);
  else await (await import('../review/tickets.ts')).reviewTickets(flags);
}
