import type { Command } from 'commander';
import { buildTarget } from '../build.ts';
import {
  matrixCommand,
  type SharedFlags,
  type SpendingFlags,
  withSpendingFlags,
} from '../flags.ts';

export function runCommand(): Command {
  const command = matrixCommand(
    'run',
    'do every step that is out of date, asking before any that costs money',
  );
  return withSpendingFlags(command)
    .option(
      '--until-decided',
      'drive in batches, and stop once more bugs would not change the choice',
    )
    .action(async (flags: SharedFlags & SpendingFlags) => {
      await buildTarget({ target: 'summarize', flags, spending: flags });
    });
}

type Flags = SharedFlags &
  SpendingFlags & {
    drive: boolean;
    score?: boolean;
  };

export function driveCommand(): Command {
  return withSpendingFlags(
    matrixCommand('drive', 'let the candidates try the bugs, once you approve'),
  )
    .option('--score', 'score each attempt too')
    .option('--no-drive', 'only prepare and audit')
    .action(async (flags: Flags) => {
      if (flags.drive)
        await buildTarget({ target: flags.score ? 'score' : 'drive', flags, spending: flags });
      else await buildTarget({ target: 'audit', flags });
    });
}
