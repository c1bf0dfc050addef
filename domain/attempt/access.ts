import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { AgentNeeds, Login } from '../../adapters/agents/agent.ts';
import { findAgent } from '../../adapters/agents/index.ts';
import { digestOf } from '../../cache/digest.ts';
import { digestPath } from '../../cache/path-digest.ts';
import { extraPromptOf } from '../audit/audit-cell.ts';
import { type Candidate, missingPaths } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { memoize } from '../bench/maps.ts';
import type { Secrets } from '../evidence/secrets.ts';
import { findSecrets } from './agent-secrets.ts';
import type { AgentPrograms } from './programs.ts';
import { findAgentPrograms } from './programs.ts';

/** What a candidate's agent is given of this machine. */
export interface Access {
  env: Record<string, string | undefined>;
  /** Read-only, at their own paths. */
  folders: string[];
  /** The agent's own, beside what its candidate mounts. The audit reads them too. */
  agentFolders: string[];
  bins: string[];
  programs: AgentPrograms;
  hosts: string[];
  /** Below HOME, both here and in the sandbox. */
  loginFile?: string;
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
  const login = loginOf(candidate, needs.login);
  const names = [...candidate.passEnv, ...(needs.variables ?? []), ...login.variables];
  const passed = Object.fromEntries(names.map((name) => [name, process.env[name]]));
  const secrets = findSecrets(candidate, passed);
  if (login.file) secrets.add(readTokens(join(homedir(), login.file)));
  const programs = findAgentPrograms(needs);
  const problems = [
    ...(needs.problems ?? []),
    ...programs.problems,
    ...(needs.variables ?? [])
      .filter((name) => !process.env[name])
      .map((name) => `${name} is not set. Export it.`),
    ...(login.problem ? [login.problem] : []),
  ];
  return {
    env: {
      ...login.placeholder,
      ...passed,
      ...candidate.setEnv,
      BAKEOFF_MOUNT: candidate.mount[0],
    },
    folders: [...candidate.mount, ...(needs.folders ?? []), ...programs.folders],
    agentFolders: needs.folders ?? [],
    bins: candidate.mount.flatMap(binsOf),
    programs,
    hosts: [...(candidate.baseUrl ? [candidate.baseUrl] : needs.hosts), ...candidate.allowHosts],
    loginFile: login.file,
    billing: (candidate.metered ?? !login.isSubscription) ? 'metered' : 'subscription',
    problems,
    secrets,
  };
});

interface ChosenLogin {
  variables: string[];
  file?: string;
  isSubscription?: boolean;
  placeholder?: Record<string, string>;
  problem?: string;
}

/** Exactly one login is handed over, so that the plan can say whether it is metered. */
function loginOf(candidate: Candidate, login: Login | undefined): ChosenLogin {
  if (!login) return { variables: [] };
  if (candidate.shareLogin) {
    if (existsSync(join(homedir(), login.file)))
      return { variables: [], file: login.file, isSubscription: true };
    return {
      variables: [],
      problem: `share_login is set, but there is no ~/${login.file}. Log in with the tool first.`,
    };
  }
  const known = [...login.keys, ...login.subscriptions];
  const named = known.find((name) => candidate.passEnv.includes(name) || name in candidate.setEnv);
  const variable = named ?? known.find((name) => process.env[name]);
  if (variable)
    return { variables: [variable], isSubscription: login.subscriptions.includes(variable) };
  const [key] = login.keys;
  // A local server wants no key, but the tools will not start without one.
  if (candidate.baseUrl || !key)
    return { variables: [], placeholder: key ? { [key]: 'unused' } : {} };
  return {
    variables: [],
    problem: `there is no login. Set ${known.join(' or ')}, or share_login: true.`,
  };
}

function readTokens(file: string): string[] {
  return readFileSync(file, 'utf8').match(/[\w.+/=-]{24,}/g) ?? [];
}

/** Mounted programs can be called by name, wherever the bench lies. */
function binsOf(mount: string): string[] {
  const isFolder = statSync(mount, { throwIfNoEntry: false })?.isDirectory();
  return isFolder ? [join(mount, 'bin'), mount] : [dirname(mount)];
}

/** What holds a drive to its cap. */
export function capEnforcer({
  agent,
  maxCostUsd,
  price,
}: Candidate): 'agent' | 'bakeoff' | 'timeout' {
  const metering = maxCostUsd === undefined ? 'none' : findAgent(agent)?.metering;
  if (metering === 'own') return 'agent';
  return metering === 'cost' || (metering === 'tokens' && price) ? 'bakeoff' : 'timeout';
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
export const readAgentFolderDigests = memoize(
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
