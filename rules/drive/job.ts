import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Job } from '../../adapters/agents/agent.ts';
import type { Gateway } from '../../adapters/sandbox/gateway.ts';
import { mountsNamedIn, networkEnvironment } from '../../adapters/sandbox/registry-access.ts';
import type { Command, Workspace } from '../../adapters/sandbox/workspace.ts';
import { quote } from '../../adapters/shell.ts';
import type { Candidate } from '../bench/candidates.ts';
import type { Bug } from '../bench/project.ts';
import type { Access } from './access.ts';

export interface Assignment {
  bug: Bug;
  candidate: Candidate;
  prompt: string;
  workspace: Workspace;
  access: Access;
}

export interface Wiring {
  signal: AbortSignal;
  /** With none, the agent has the whole network if `online`, and otherwise no network at all. */
  gateway?: Gateway;
  online?: boolean;
  onOutput?: Command['onOutput'];
}

/** Puts the agent's programs on the workspace's PATH, and its login in the fresh HOME. */
export function equip({ workspace, access }: Assignment): void {
  mkdirSync(join(workspace.host.io, 'bin'));
  for (const [name, path] of Object.entries(access.programs))
    symlinkSync(path, join(workspace.host.io, 'bin', name));
  const { loginFile } = access;
  if (loginFile)
    cpSync(join(homedir(), loginFile), join(workspace.host.home, loginFile), { dereference: true });
}

export function jobOf(assignment: Assignment, wiring: Wiring): Job {
  const { bug, candidate, prompt, workspace, access } = assignment;
  const inherited = Object.entries(networkEnvironment());
  // Behind the gateway, it is the gateway that goes through the user's proxy.
  const network = Object.fromEntries(
    inherited.filter(([name]) => wiring.online || !/proxy/i.test(name)),
  );
  const run: Job['run'] = (own) => {
    const command: Command = {
      ...own,
      env: { ...bug.settings.env, ...network, ...access.env, ...own.env },
      mounts: [...access.folders.map((from) => ({ from })), ...mountsNamedIn(network)],
      bins: [join(workspace.inside.io, 'bin'), ...access.bins],
      online: wiring.online,
      timeoutMs: candidate.timeoutMs,
      signal: AbortSignal.any([wiring.signal, ...(own.signal ? [own.signal] : [])]),
      onOutput(chunk, stream) {
        wiring.onOutput?.(chunk, stream);
        own.onOutput?.(chunk, stream);
      },
    };
    return workspace.run(wiring.gateway?.wrap(command, workspace) ?? command);
  };
  return {
    ...candidate,
    prompt,
    host: workspace.host,
    inside: workspace.inside,
    env: access.env,
    run,
    ticket: {
      id: bug.id,
      title: bug.title,
      text: bug.ticket,
      testCommand: bug.settings.suiteCommand,
    },
    record: (text) => wiring.onOutput?.(Buffer.from(`\n${text}\n`), 'stdout'),
  };
}

/** The agent's version, asked with no network. */
export async function versionOf(
  assignment: Assignment,
  signal: AbortSignal,
): Promise<string | undefined> {
  const [program] = Object.keys(assignment.access.programs);
  if (!program) return undefined;
  const patient = { ...assignment, candidate: { ...assignment.candidate, timeoutMs: 60_000 } };
  const { output } = await jobOf(patient, { signal }).run({
    script: `${quote(program)} --version 2>/dev/null`,
  });
  return output.match(/\d+\.\d+[\w.-]*/)?.[0];
}
