import type { Command } from 'commander';
import { agentTestsMessages } from '../../workflows/readiness/agent-tests.ts';
import { preflight } from '../../workflows/readiness/preflight.ts';
import { probeMessages } from '../../workflows/readiness/probes.ts';
import { passOrFail } from '../exit.ts';
import { matrixCommand, matrixFrom, type SharedFlags } from '../flags.ts';
import { print, printJson } from '../views/print.ts';
import { withLog } from '../with-log.ts';

export function preflightCommand(): Command {
  const command = matrixCommand(
    'preflight',
    'check commits, oracles, toolchain, sandbox and logins, and try each agent and the test command that it is told',
  );
  return command.action(async (flags: SharedFlags) => {
    const matrix = await matrixFrom(flags, {}, true);
    const result = await withLog(flags, (options) => preflight(matrix, options));
    const lines = [
      ...probeMessages(result.probes, 'proved'),
      ...agentTestsMessages(result.agent_tests, 'proved'),
      ...result.errors.map((one) => `error: ${one}`),
      ...result.warnings.map((one) => `warning: ${one}`),
    ];
    if (flags.json) printJson(result);
    else print([...lines, `Preflight: ${result.ok ? 'ready' : 'blocked'}`].join('\n'));
    passOrFail(result.ok);
  });
}
