import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { McpServer, McpServers } from '../../../manifest/types.ts';
import type { AgentJob } from '../agent.ts';

/** Codex starts a server with few variables, and without these it would have no network. */
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [
  name,
  name.toUpperCase(),
]);

export function mcpProblems(servers: McpServers = {}): string[] {
  return Object.entries(servers)
    .filter(([, server]) => 'url' in server && server.type === 'sse')
    .map(([name]) => `codex cannot use the MCP server "${name}" over SSE. Give its HTTP address.`);
}

/** It is the only configuration in the fresh HOME. A file keeps secrets off the command line. */
export async function writeMcpConfig({ mcp, env, host }: AgentJob): Promise<void> {
  if (!mcp) return;
  const { stringify } = await import('smol-toml');
  const variables = [...PROXY_VARIABLES, ...Object.keys(env)];
  const servers = Object.entries(mcp).map(([name, server]) => [name, tableOf(server, variables)]);
  mkdirSync(join(host.home, '.codex'), { recursive: true });
  const config = stringify({ mcp_servers: Object.fromEntries(servers) });
  writeFileSync(join(host.home, '.codex/config.toml'), config);
}

/** Codex does not wait for a server that is not `required`, and goes on if it fails. */
function tableOf(server: McpServer, variables: string[]): object {
  if ('url' in server) return { url: server.url, http_headers: server.headers, required: true };
  return { ...server, env_vars: variables, required: true };
}
