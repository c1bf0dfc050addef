import type { Command } from 'commander';
import { preflight } from '../../workflows/readiness/preflight.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { print, printJson } from '../views/print.ts';
import { withLog } from '../with-log.ts';

export function preflightCommand(): Command {
  const command = matrixCommand(
    'preflight',
    'check commits, oracles, toolchain, sandbox, agents and logins',
  );
  return command.action(async (flags: SharedFlags) => {
    const matrix = await matrixFrom(flags, {}, true);
    const result = await withLog(flags, (options) => preflight(matrix, options));
    const lines = [
      ...result.errors.map((one) => `error: ${one}`),
      ...result.warnings.map((one) => `warning: ${one}`),
    ];
    if (flags.json) printJson(result);
    else print([...lines, `Preflight: ${result.ok ? 'ready' : 'blocked'}`].join('\n'));
    passOrFail(result.ok);
  });
}
