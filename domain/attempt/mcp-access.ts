import { homedir } from 'node:os';
import { dirname, isAbsolute } from 'node:path';
import { findInstallation } from '../../adapters/agents/installation/installation.ts';
import { isSystemPath, toolchainPath } from '../../adapters/sandbox/system-folders.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { findProgram } from '../../adapters/toolchains/toolchains.ts';
import { digestOf } from '../../cache/digest.ts';
import { digestPath } from '../../cache/path-digest.ts';
import { expand, mapTexts, variablesOf } from '../../manifest/mcp-servers.ts';
import type { McpServers } from '../../manifest/types.ts';
import { engineOf } from '../bench/bench.ts';
import type { Candidate } from '../bench/candidates.ts';
import { memoize } from '../bench/maps.ts';
import { secretsOfServer } from '../evidence/mcp-digest.ts';
import { possibleSecretsIn } from '../evidence/secret-variables.ts';
import { binsOf } from './programs.ts';

/** What a candidate's MCP servers are given of this machine. */
export interface McpAccess {
  /** With their variables filled in. */
  servers?: McpServers;
  /** The code of their programs, where the sandbox would not show it. */
  folders: string[];
  hosts: string[];
  secrets: string[];
  /** Why they cannot start here, each with its remedy. */
  problems: string[];
}

export const resolveMcpAccess = memoize(async (candidate: Candidate): Promise<McpAccess> => {
  const access: McpAccess = { folders: [], hosts: [], secrets: [], problems: [] };
  if (!candidate.mcp) return access;
  const env = { ...process.env, ...candidate.setEnv };
  const { all, required } = variablesOf(candidate.mcp);
  const servers = mapTexts(candidate.mcp, (text) => expand(text, env));
  const unset = required.filter((name) => env[name] === undefined);
  access.problems = unset.map(
    (name) => `${name} is not set, and an MCP server needs it. Export it.`,
  );
  access.secrets = [
    ...possibleSecretsIn(Object.fromEntries(all.map((name) => [name, env[name]]))),
    ...Object.values(servers).flatMap(secretsOfServer),
  ];
  if (unset.length > 0) return access;

  for (const [name, server] of Object.entries(servers)) {
    if ('command' in server)
      server.command = await provideProgram(
        candidate,
        server.command.replace(/^~(?=\/)/, homedir()),
        access,
      );
    else if (/^https?:/.test(server.url) && URL.canParse(server.url))
      access.hosts.push(new URL(server.url).origin);
    else access.problems.push(`the url of the MCP server ${name} is not an address. Correct it.`);
  }
  return { ...access, servers };
});

/**
 * Adds what a program needs to `access`, and gives the name by which the sandbox can start it. It
 * is not put on the PATH, where it could hide a tool of the project's.
 */
async function provideProgram(
  { bench, mount }: Candidate,
  command: string,
  access: McpAccess,
): Promise<string> {
  // A container has only the programs of its image, and a relative path is in the workspace.
  if (engineOf(bench) || (command.includes('/') && !isAbsolute(command))) return command;
  const path = findProgram(command, mount.flatMap(binsOf).join(':')) ?? findProgram(command);
  if (!path) {
    const remedy = 'Install it. If it has arguments, put them in "args".';
    access.problems.push(`an MCP server needs ${command}, which is not on PATH. ${remedy}`);
    return command;
  }
  const isShown =
    isSystemPath(path) ||
    mount.some((mounted) => isInside(path, mounted)) ||
    (await toolchainPath()).includes(dirname(path));
  if (isShown) return command;
  const installation = findInstallation(path);
  access.folders.push(...installation.folders);
  return installation.path;
}

/** The digest of the code that the servers' programs bring into the sandbox, if they bring any. */
export const digestServerCode = memoize(async (candidate: Candidate) => {
  const { folders } = await resolveMcpAccess(candidate);
  const digests = folders.map((folder) => digestPath(folder, candidate.bench.records.memo));
  return digests.length > 0 ? digestOf(digests) : undefined;
});
