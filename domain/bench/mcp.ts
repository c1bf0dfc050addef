// Finds a candidate's MCP servers, and the scripts that they run. A script becomes a mount, so it is
// keyed, audited and sent to workers as any mount is.

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import { findAgent } from '../../adapters/agents/index.ts';
import { isInside } from '../../adapters/system/folders.ts';
import { InputError } from '../../manifest/input-error.ts';
import { expand, mapValues } from '../../manifest/mcp-servers.ts';
import { readUserText } from '../../manifest/read-text.ts';
import type { CandidateSpec, McpServer, McpServers } from '../../manifest/types.ts';
import { type Bench, shownPath } from './bench.ts';

export interface LocatedCandidate extends CandidateSpec {
  bench: Bench;
  /** The folder of the file that declares it. */
  folder: string;
}

export interface ServersOfFiles {
  /** Its servers are those of a .mcp.json among its `files`. */
  hasMcpFromFiles?: boolean;
  /** Why that file cannot be read. */
  mcpProblem?: string;
}

/** Where a repository keeps its servers. One among a candidate's `files` stands in for `mcp`. */
export const WORKSPACE_MCP_FILE = '.mcp.json';

/** A file of code. An option, a package of a scope and an address are none. */
const SCRIPT = /^(?![-@]|\w+:\/\/).*\.([cm]?[jt]s|py|rb|sh|php|pl|jar)$/;

/** The candidate with its servers read, and their paths made absolute. */
export async function withServers(
  candidate: LocatedCandidate,
): Promise<LocatedCandidate & ServersOfFiles> {
  const { mcp, mcpFile, agent, key, where } = candidate;
  const takesMcp = findAgent(agent)?.takesMcp;
  if (!mcp && !mcpFile) return takesMcp ? withServersOfFiles(candidate) : candidate;
  if (!takesMcp) {
    const remedy = 'Remove "mcp", or choose an agent that takes it, such as claude-code.';
    throw new InputError(`${where}: ${key}: a ${agent} agent takes no MCP servers. ${remedy}`);
  }
  const servers = mcpFile ? await readServers(candidate, mcpFile) : mcp;
  if (!servers) return candidate;
  const mount = [...candidate.mount];
  const pathOf = (word: string, isScript: boolean): string | undefined => {
    if (!isScript || isInFiles(candidate, word)) return findMounted(candidate, word);
    const script = locate(candidate, word);
    const isMounted = mount.some((path) => isInside(script, path)) && existsSync(script);
    if (!isMounted && !mount.includes(script)) mount.push(script);
    return script;
  };
  const located = mapValues(servers, (server) => locateServer(server, pathOf));
  return { ...candidate, mcp: located, mount };
}

/**
 * These are in the key through `files` alone, so they add no mount. A bad file stops a drive, and
 * not a report.
 */
async function withServersOfFiles(
  candidate: LocatedCandidate,
): Promise<LocatedCandidate & ServersOfFiles> {
  const path = candidate.files[WORKSPACE_MCP_FILE];
  if (!path) return candidate;
  try {
    const servers = await readServers(candidate, path);
    const mcp = mapValues(servers, (server) =>
      locateServer(server, (word) => findMounted(candidate, word)),
    );
    return { ...candidate, mcp: servers && mcp, hasMcpFromFiles: true };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...candidate, mcpProblem: error.message, hasMcpFromFiles: true };
  }
}

/** A machine that only reads reports need not have the file. */
async function readServers(
  { bench }: LocatedCandidate,
  path: string,
): Promise<McpServers | undefined> {
  if (!existsSync(path)) return undefined;
  const { parseMcpFile } = await import('../../manifest/parse-mcp.ts');
  const shown = shownPath(bench, path);
  return parseMcpFile(readUserText(path, shown), shown);
}

/** `pathOf` gives the path that a word of the command line stands for, if it is the candidate's. */
function locateServer(
  server: McpServer,
  pathOf: (word: string, isScript: boolean) => string | undefined,
): McpServer {
  if ('url' in server) return server;
  const words = [server.command, ...(server.args ?? [])];
  // By the words as they are written, so that every machine finds the same script.
  const script = isOwnProgram(server.command) ? 0 : words.findIndex((word) => SCRIPT.test(word));
  const [command = '', ...args] = words.map(
    (word, index) => pathOf(word, index === script) ?? word,
  );
  return { ...server, command, args };
}

/** As against one that is installed on the machine. */
function isOwnProgram(command: string): boolean {
  return command.includes('/') && !/^[/~$]/.test(command);
}

/** "." is always the workspace, and a variable's value must not reach the key. */
function findMounted(candidate: LocatedCandidate, word: string): string | undefined {
  if (/^\.?\/?$/.test(word) || word.includes('${')) return undefined;
  const path = locate(candidate, word);
  const isMounted = candidate.mount.some((mount) => isInside(path, mount));
  return isMounted && existsSync(path) ? path : undefined;
}

function isInFiles({ files }: LocatedCandidate, word: string): boolean {
  return !isAbsolute(word) && Object.keys(files).some((target) => isInside(word, target));
}

/** From the file of servers if it is there, and else from the candidates file. */
function locate({ folder, mcpFile }: LocatedCandidate, word: string): string {
  const path = expand(word, process.env).replace(/^~(?=\/)/, homedir());
  const besideServers = mcpFile && resolve(dirname(mcpFile), path);
  return besideServers && existsSync(besideServers) ? besideServers : resolve(folder, path);
}
