import { join } from 'node:path';
import type { AgentJob } from '../../adapters/agents/agent.ts';
import type { Gateway } from '../../adapters/sandbox/gateway.ts';
import { mountsNamedIn, networkEnvironment } from '../../adapters/sandbox/registry-access.ts';
import type { Command, Workspace } from '../../adapters/sandbox/workspace.ts';
import { quote } from '../../adapters/text/shell.ts';
import type { Candidate } from '../bench/candidates.ts';
import type { Bug } from '../bench/project.ts';
import type { Access } from './access.ts';
import { linkPrograms, pinNode } from './programs.ts';

export interface AgentTask {
  bug: Bug;
  candidate: Candidate;
  prompt: string;
  workspace: Workspace;
  access: Access;
}

export interface AgentConnections {
  signal: AbortSignal;
  /** With none, the agent has the whole network if `online`, and otherwise no network at all. */
  gateway?: Gateway;
  online?: boolean;
  clock?: Command['clock'];
  onOutput?: Command['onOutput'];
}

/** Puts the agent's programs on the workspace's PATH. */
export function installAgent({ bug, workspace, access }: AgentTask): void {
  linkPrograms(access.programs, workspace);
  if (bug.settings.toolchain?.node && !workspace.spec.image) pinNode(access.programs, workspace);
}

export function createAgentJob(task: AgentTask, connections: AgentConnections): AgentJob {
  const { bug, candidate, prompt, workspace, access } = task;
  const inherited = Object.entries(networkEnvironment());
  // Behind the gateway, it is the gateway that goes through the user's proxy.
  const network = Object.fromEntries(
    inherited.filter(([name]) => connections.online || !/proxy/i.test(name)),
  );
  const run: AgentJob['run'] = (own) => {
    const command: Command = {
      ...own,
      env: { ...bug.settings.env, ...network, ...access.env, ...own.env },
      mounts: [...access.folders.map((from) => ({ from })), ...mountsNamedIn(network)],
      bins: [join(workspace.inside.io, 'bin'), ...access.bins],
      online: connections.online,
      timeoutMs: candidate.timeoutMs,
      clock: connections.clock,
      signal: AbortSignal.any([connections.signal, ...(own.signal ? [own.signal] : [])]),
      onOutput(chunk, stream) {
        connections.onOutput?.(chunk, stream);
        own.onOutput?.(chunk, stream);
      },
    };
    return workspace.run(connections.gateway?.wrap(command, workspace) ?? command);
  };
  return {
    ...candidate,
    baseUrl: access.baseUrl ?? candidate.baseUrl,
    mcp: access.mcp,
    prompt,
    host: workspace.host,
    inside: workspace.inside,
    env: access.env,
    run,
    ticket: {
      id: bug.id,
      kind: bug.kind,
      title: bug.title,
      text: [bug.ticket, bug.notes].filter(Boolean).join('\n\n'),
      testCommand: bug.settings.suiteCommand,
    },
    record: (text) => connections.onOutput?.(Buffer.from(`\n${text}\n`), 'stdout'),
  };
}

/** The agent's version, asked with no network. */
export async function readAgentVersion(
  task: AgentTask,
  signal: AbortSignal,
): Promise<string | undefined> {
  const [program] = Object.keys(task.access.programs.paths);
  if (!program) return undefined;
  const patient = { ...task, candidate: { ...task.candidate, timeoutMs: 60_000 } };
  const { output } = await createAgentJob(patient, { signal }).run({
    script: `${quote(program)} --version 2>/dev/null`,
  });
  return output.match(/\d+\.\d+([\w.-]*\w)?/)?.[0];
}
