import { networkEnvironment } from '../../../adapters/sandbox/registry-access.ts';
import type { WorkspaceSpec } from '../../../adapters/sandbox/sandbox.ts';
import type { Workspace } from '../../../adapters/sandbox/workspace.ts';
import { shellWords } from '../../../adapters/text/shell.ts';
import { digestOf } from '../../../cache/digest.ts';
import type { McpServer } from '../../../manifest/types.ts';
import { findSandbox } from '../../bench/bench.ts';
import { copyCandidateFiles } from '../../bench/candidate-files.ts';
import { type Candidate, loadedFileDigests, missingPaths } from '../../bench/candidates.ts';
import { findImage } from '../../environment/image.ts';
import { Secrets } from '../../evidence/secrets.ts';
import { resolveAccess } from '../access.ts';
import { obtainAgentLayer } from '../agent-layer.ts';
import { resolveMcpAccess } from '../mcp-access.ts';
import { binsOf, readInstallStamp } from '../programs.ts';
import { clauseOf, type ProbeResult } from './result.ts';
import { withScratchWorkspace } from './scratch-workspace.ts';
import type { ProbeSubject } from './setup.ts';

/** How a program says that it found no network. */
const NO_NETWORK = /ENOTCACHED|ENOTFOUND|EAI_AGAIN|ECONNREFUSED|offline|network|fetch failed/i;

const REMEDY =
  'Check its command and env. The sandbox has only its program and script: add what else it loads to "mount", and install a package beforehand.';

/** Where the servers are tried, or why they cannot be. */
async function findPlace({
  candidate,
  project,
}: ProbeSubject): Promise<Pick<WorkspaceSpec, 'sandbox' | 'image'> | { reason: string }> {
  if (process.env.BAKEOFF_PROBE === '0') return { reason: 'BAKEOFF_PROBE is 0' };
  // Preflight and the drive each report these in their own words.
  if (missingPaths(candidate).length > 0) return { reason: 'a path that it needs is missing' };
  const { problems } = await resolveMcpAccess(candidate);
  if (problems.length > 0) return { reason: 'an MCP server lacks something that it needs' };
  const sandbox = await findSandbox(candidate.bench);
  if (sandbox.unavailableReason) return { reason: 'there is no sandbox to start it in' };
  return { sandbox, image: await findImage({ project, settings: project.settings }) };
}

/** The digest of all that the probe of a candidate's servers depends on, if it has any. */
export async function readServerInputs(subject: ProbeSubject): Promise<string | undefined> {
  const { candidate } = subject;
  if (!candidate.mcp) return undefined;
  const { servers, folders, secrets } = await resolveMcpAccess(candidate);
  return digestOf([
    await findPlace(subject),
    new Secrets(secrets).mask(JSON.stringify(servers ?? {})),
    readInstallStamp({ paths: {}, folders, problems: [] }),
    loadedFileDigests(candidate),
    [...candidate.passEnv, ...Object.keys(candidate.setEnv)],
    hasMoreNetwork(candidate),
  ]);
}

/** Starts each of a candidate's MCP servers in its agent's sandbox. */
export async function probeServers(
  subject: ProbeSubject,
  signal: AbortSignal,
): Promise<ProbeResult[]> {
  const { candidate, project } = subject;
  if (!candidate.mcp) return [];
  const place = await findPlace(subject);
  if ('reason' in place) return [{ status: 'unproved', reason: place.reason }];
  const { servers = {} } = await resolveMcpAccess(candidate);
  try {
    const { settings } = project;
    const agentLayer = await obtainAgentLayer(candidate, { project, settings }, signal);
    return await withScratchWorkspace(
      { ...place, agentLayer },
      candidate.bench,
      async (workspace) => {
        copyCandidateFiles(candidate, workspace.host.workspace);
        const results: ProbeResult[] = [];
        for (const server of Object.entries(servers))
          results.push(await probeServer(candidate, server, workspace, signal));
        return results;
      },
    );
  } catch (error) {
    signal.throwIfAborted();
    const cause = clauseOf(`its MCP servers cannot start: ${(error as Error).message}`);
    return [{ status: 'broken', cause, remedy: REMEDY }];
  }
}

async function probeServer(
  candidate: Candidate,
  [name, server]: [string, McpServer],
  workspace: Workspace,
  signal: AbortSignal,
): Promise<ProbeResult> {
  if ('url' in server) {
    const reason = `the probe has no network, and so cannot tell if the MCP server ${name} answers`;
    return { status: 'unproved', reason };
  }
  const { findStartFault } = await import('./start-server.ts');
  const { folders } = await resolveMcpAccess(candidate);
  const passed = Object.fromEntries(candidate.passEnv.map((one) => [one, process.env[one]]));
  const online = !workspace.isSandboxed;
  const fault = await findStartFault(workspace, {
    script: `exec ${shellWords([server.command, ...(server.args ?? [])])}`,
    env: { ...(online && networkEnvironment()), ...passed, ...candidate.setEnv, ...server.env },
    mounts: [...candidate.mount, ...folders].map((from) => ({ from })),
    bins: candidate.mount.flatMap(binsOf),
    online,
    signal,
  });
  if (!fault) return { status: 'proved' };
  const words = (await resolveAccess(candidate)).secrets.mask(fault);
  const cause = clauseOf(`the MCP server ${name} does not start: ${words}`);
  if (!online && hasMoreNetwork(candidate) && NO_NETWORK.test(fault))
    return { status: 'unproved', reason: `the probe has no network, and without one ${cause}` };
  return { status: 'broken', cause, remedy: REMEDY };
}

/** Whether a drive can reach more than the probe can. */
function hasMoreNetwork({ network, allowHosts }: Candidate): boolean {
  return network === 'open' || allowHosts.length > 0;
}
