import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { agentNamed } from '../../adapters/agents/index.ts';
import { scratch } from './repo.ts';

export function textOf(lines) {
  return lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n');
}

/** Gives an agent's reader these lines of output, and these files that the agent left. */
export function follow(agent, lines, files = {}) {
  const folder = scratch();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), textOf(content));
  }
  const reader = agentNamed(agent).reader({ home: folder, io: folder, workspace: folder });
  const transcript = reader.read(textOf(lines), 'stdout');
  const ending = (code, changedFiles = false) =>
    reader.ending({ code, output: 'first\nlast' }, changedFiles);
  return { reader, transcript, usage: reader.usage(), ending };
}

/** The command with which an adapter would start its CLI, and the HOME that it prepared. */
export async function commandOf(agent, settings = {}) {
  const folder = scratch();
  const places = { home: folder, io: folder, workspace: folder };
  const job = { prompt: 'Fix it.', env: {}, host: places, inside: places, ...settings };
  const command = await agentNamed(agent).drive({ ...job, run: async (given) => given });
  return { ...command, home: folder };
}
