import type { Agent } from '../../../adapters/agents/agent.ts';
import { agentNamed } from '../../../adapters/agents/index.ts';
import type { SandboxSupport } from '../../../adapters/sandbox/sandbox.ts';
import { findSandbox } from '../../bench/bench.ts';
import { type Candidate, missingPaths } from '../../bench/candidates.ts';
import type { Project } from '../../bench/project.ts';
import { findImage } from '../../environment/image.ts';
import { resolveAccess } from '../access.ts';
import type { AgentPrograms } from '../programs.ts';
import { type Connection, PROBED_CLIS, type ProbedCli } from './clis.ts';

/** In a container, a CLI may work in one project's image and not in another's. */
export interface ProbeSubject {
  candidate: Candidate;
  project: Project;
}

/** All that a probe is given. No login, variable or address of the candidate's is among it. */
export interface ProbeSetup {
  agent: Agent;
  cli: ProbedCli;
  connection: Connection;
  settings: Pick<Candidate, 'folder' | 'model' | 'effort'>;
  programs: AgentPrograms;
  mounts: string[];
  bins: string[];
  sandbox: SandboxSupport;
  image?: string;
}

/** The set-up, or why the candidate cannot be probed. It starts no agent. */
export async function findProbeSetup({
  candidate,
  project,
}: ProbeSubject): Promise<ProbeSetup | { reason: string }> {
  const { folder, model, effort, mount: mounts } = candidate;
  const cli = PROBED_CLIS.get(candidate.agent);
  if (!cli) return { reason: `a ${candidate.agent} agent cannot be pointed at the scripted model` };
  if (process.env.BAKEOFF_PROBE === '0') return { reason: 'BAKEOFF_PROBE is 0' };
  const connection = cli.connection(model);

  const agent = agentNamed(candidate.agent);
  const { programs, bins } = await resolveAccess(candidate);
  // Preflight and the drive each report these in their own words.
  if (programs.problems.length > 0) return { reason: 'it is not installed' };
  if (missingPaths(candidate).length > 0) return { reason: 'a path that it needs is missing' };
  const sandbox = await findSandbox(candidate.bench);
  if (sandbox.unavailableReason) return { reason: 'there is no sandbox to start it in' };
  const settings = { folder, model: connection.model ?? model, effort };
  const image = await findImage({ project, settings: project.settings });
  return { agent, cli, connection, settings, programs, mounts, bins, sandbox, image };
}
