import type { McpServer, McpServers } from '../../../manifest/types.ts';

export function mcpSettings(servers: McpServers): object {
  return mapValues(servers, settingsOf);
}

function settingsOf(server: McpServer): object {
  if ('url' in server) return { ...server, headers: mapValues(server.headers, escapeDollars) };
  return { ...server, env: mapValues(server.env, escapeDollars) };
}

/** The CLI would take the rest of a secret that holds a "$" for the name of a variable. */
function escapeDollars(value: string): string {
  return value.replaceAll('$', '\\$');
}

function mapValues<From>(
  map: Record<string, From> | undefined,
  change: (value: From) => unknown,
): object {
  return Object.fromEntries(Object.entries(map ?? {}).map(([key, value]) => [key, change(value)]));
}
