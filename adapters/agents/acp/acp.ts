import { findProgram } from '../../toolchains/toolchains.ts';
import type { Agent } from '../agent.ts';
import { settingVariables } from '../command.ts';
import { saveServerNames } from '../mcp-tools.ts';
import { AcpReader } from './reader.ts';

const AFTER_EXEC = /(?:^|[\s;&])exec +([\w.-]+)(?=\s|$)/;
const FIRST_WORD = /^[\w.-]+(?=\s|$)/;

/** Any program that speaks the Agent Client Protocol on its stdin and stdout, run by `sh -c`. */
export const acp: Agent = {
  name: 'acp',
  metering: 'cost',
  takesMcp: true,

  async needs({ command = '', mount = [] }) {
    const program = command.match(AFTER_EXEC)?.[1] ?? command.match(FIRST_WORD)?.[0];
    // A program that is not on PATH may be in a mount.
    const programs = program && (mount.length === 0 || findProgram(program)) ? [program] : [];
    return { programs, hosts: [] };
  },

  async drive(job) {
    const { runSession } = await import('./session.ts');
    saveServerNames(job);
    return runSession(job, settingVariables(job));
  },

  reader: (host) => new AcpReader(host.io),
};
