import type { AgentNeeds } from '../../adapters/agents/agent.ts';
import { findAgent } from '../../adapters/agents/index.ts';
import { networkEnvironment } from '../../adapters/sandbox/registry-access.ts';
import type { Environment } from '../../adapters/system/process.ts';
import { digestOf } from '../../cache/digest.ts';
import { digestPath } from '../../cache/path-digest.ts';
import type { McpServers } from '../../manifest/types.ts';
import { extraPromptOf } from '../audit/audit-cell.ts';
import { engineOf } from '../bench/bench.ts';
import { type Candidate, missingPaths } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { memoize } from '../bench/maps.ts';
import { possibleSecretsIn, secretsIn } from '../evidence/secret-variables.ts';
import { Secrets } from '../evidence/secrets.ts';
import { packageOf } from './agent-layer.ts';
import { chooseLogin } from './login/choose.ts';
import { readLogin, type SavedLogin, tokensIn } from './login/saved.ts';
import { resolveMcpAccess } from './mcp-access.ts';
import { type AgentPrograms, binsOf, findAgentPrograms, programsInContainer } from './programs.ts';

/** What a candidate's agent is given of this machine. */
export interface Access {
  env: Record<string, string | undefined>;
  /** Read-only, at their own paths. */
  folders: string[];
  /** The agent's own and its MCP servers', beside what its candidate mounts. The audit reads them too. */
  agentFolders: string[];
  bins: string[];
  programs: AgentPrograms;
  hosts: string[];
  /** With their variables filled in. */
  mcp?: McpServers;
  /** The candidate's `base_url`, or else the gateway that the environment names. */
  baseUrl?: string;
  loginFile?: SavedLogin;
  billing: 'metered' | 'subscription';
  /** Why the agent cannot start here, each with its remedy. */
  problems: string[];
  secrets: Secrets;
}

export const resolveAccess = memoize(async (candidate: Candidate): Promise<Access> => {
  const needs: AgentNeeds = (await findAgent(candidate.agent)?.needs(candidate)) ?? {
    programs: [],
    hosts: [],
  };
  const login = chooseLogin(candidate, needs.login);
  const names = [...candidate.passEnv, ...(needs.variables ?? []), ...login.variables];
  const passed = Object.fromEntries(names.map((name) => [name, process.env[name]]));
  const secrets = findSecrets(candidate, passed);
  const mcp = await resolveMcpAccess(candidate);
  secrets.add([...headerValuesIn(passed), ...mcp.secrets]);
  if (login.file) secrets.add(tokensIn(readLogin(login.file)));
  const hosts = login.hosts ?? (login.baseUrl ? [login.baseUrl] : needs.hosts);
  const programs = engineOf(candidate.bench)
    ? programsInContainer(needs, packageOf(candidate) !== undefined)
    : findAgentPrograms(needs);
  const problems = [
    ...(needs.problems ?? []),
    ...programs.problems,
    ...mcp.problems,
    ...(needs.variables ?? [])
      .filter((name) => !process.env[name])
      .map((name) => `${name} is not set. Export it.`),
    ...(login.problem ? [login.problem] : []),
  ];
  const agentFolders = [...(needs.folders ?? []), ...mcp.folders];
  return {
    env: {
      ...login.values,
      ...passed,
      ...candidate.setEnv,
      ...Object.fromEntries((login.withheld ?? []).map((name) => [name, undefined])),
      BAKEOFF_MOUNT: candidate.mount[0],
    },
    folders: [...candidate.mount, ...agentFolders, ...programs.folders],
    agentFolders,
    bins: candidate.mount.flatMap(binsOf),
    programs,
    hosts: [...hosts, ...mcp.hosts, ...candidate.allowHosts],
    mcp: mcp.servers,
    baseUrl: login.baseUrl,
    loginFile: login.file,
    billing: (candidate.metered ?? !login.isSubscription) ? 'metered' : 'subscription',
    problems,
    secrets,
  };
});

/** A gateway may take its key in a header, and the variable then has lines of "Name: value". */
function headerValuesIn(variables: Environment): string[] {
  const lists = Object.entries(variables).filter(([name]) => name.endsWith('_CUSTOM_HEADERS'));
  return lists.flatMap(([, list = '']) => list.match(/(?<=[:\s])[\w.+/=-]{16,}(?=$|[,\n])/g) ?? []);
}

/** What would keep a candidate's agent from starting on this machine, each with its remedy. */
export async function findAgentProblems(candidate: Candidate): Promise<string[]> {
  const unset = candidate.passEnv.filter((name) => process.env[name] === undefined);
  const problems = [
    ...(await resolveAccess(candidate)).problems,
    ...unset.map((name) => `${name} is not set. Export it.`),
  ];
  return [
    ...missingPaths(candidate),
    ...problems.map((problem) => `${candidate.where}: ${candidate.key}: ${problem}`),
  ];
}

/** The digests of what an agent brings of its own, such as Kitsoki's stories. */
const readAgentFolderDigests = memoize(
  async (candidate: Candidate): Promise<(string | undefined)[]> => {
    const { agentFolders } = await resolveAccess(candidate);
    return agentFolders.map((folder) => digestPath(folder, candidate.bench.records.memo));
  },
);

/**
 * The digest of what an agent is given besides the prompt and its candidate's files, if anything.
 */
export async function digestAgentExtras({ bug, candidate }: Cell): Promise<string | undefined> {
  const told = extraPromptOf(bug, candidate);
  return told && digestOf([told, await readAgentFolderDigests(candidate)]);
}

/** The secrets among the variables that an agent is given, a proxy's password among them. */
function findSecrets(candidate: Candidate, passed: Environment): Secrets {
  return new Secrets([
    ...possibleSecretsIn(passed),
    ...secretsIn(candidate.setEnv),
    ...secretsIn(networkEnvironment()),
  ]);
}
