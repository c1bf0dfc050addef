import type { McpCapabilities, McpServer } from '@agentclientprotocol/sdk';
import type { McpServers } from '../../../manifest/types.ts';
import { SettingError } from './settings.ts';

/** Every agent must take a server that is a program. It says whether it takes the other kinds. */
export function sessionServers(servers: McpServers = {}, takes: McpCapabilities = {}): McpServer[] {
  return Object.entries(servers).map(([name, server]) => {
    if (!('url' in server))
      return { name, command: server.command, args: server.args ?? [], env: listOf(server.env) };
    const { type = 'http', url, headers } = server;
    if (!takes[type])
      throw new SettingError(
        `the agent takes no MCP server over ${type}. Give "${name}" a command`,
      );
    return { type, name, url, headers: listOf(headers) };
  });
}

function listOf(map: Record<string, string> = {}): { name: string; value: string }[] {
  return Object.entries(map).map(([name, value]) => ({ name, value }));
}
