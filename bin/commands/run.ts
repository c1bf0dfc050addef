import type { Command } from 'commander';
import { buildTarget } from '../build-target.ts';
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
  return withSpendingFlags(command).action(async (flags: SharedFlags & SpendingFlags) => {
    await buildTarget({ target: 'summarize', flags, spending: flags });
  });
}
