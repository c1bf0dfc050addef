import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentNeeds } from '../../adapters/agents/agent.ts';
import { installationOf } from '../../adapters/agents/installation.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { findProgram } from '../../adapters/toolchains.ts';

/** An agent's programs, as they are installed on this machine. */
export interface AgentPrograms {
  /** The real path of each program that the adapter calls, by name. */
  paths: Record<string, string>;
  /** What the sandbox must show for them to work. */
  folders: string[];
  problems: string[];
}

export function findAgentPrograms(needs: AgentNeeds): AgentPrograms {
  const lookups = needs.programs.map((name) => ({ name, path: findProgram(name) }));
  const installed = lookups.flatMap(({ name, path }) =>
    path ? [{ name, ...installationOf(path) }] : [],
  );
  const missing = lookups.filter(({ path }) => !path);
  return {
    paths: Object.fromEntries(installed.map(({ name, path }) => [name, path])),
    folders: installed.map(({ folder }) => folder),
    problems: missing.map(({ name }) => `${name} is not on PATH. Install it.`),
  };
}

/** Makes the programs callable by name, from the `bin` folder that comes first on the PATH. */
export function linkPrograms(programs: AgentPrograms, workspace: Workspace): void {
  mkdirSync(join(workspace.host.io, 'bin'));
  for (const [name, path] of Object.entries(programs.paths))
    symlinkSync(path, join(workspace.host.io, 'bin', name));
}
