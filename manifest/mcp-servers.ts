import type { McpServer, McpServers } from './types.ts';

/** `${NAME}`, `${NAME:-default}`, or an editor's `${env:NAME}`. */
const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

export function mapValues<From, To>(
  record: Record<string, From> | undefined,
  change: (value: From, name: string) => To,
): Record<string, To> {
  const entries = Object.entries(record ?? {});
  return Object.fromEntries(entries.map(([name, value]) => [name, change(value, name)]));
}

/** The same servers, with each of their values changed. */
export function mapTexts(servers: McpServers, change: (text: string) => string): McpServers {
  const changeAll = (texts?: Record<string, string>): Record<string, string> =>
    mapValues(texts, (text) => change(text));
  return mapValues(servers, (server): McpServer => {
    if ('url' in server)
      return { ...server, url: change(server.url), headers: changeAll(server.headers) };
    const args = (server.args ?? []).map((text) => change(text));
    return { command: change(server.command), args, env: changeAll(server.env) };
  });
}

/** Fills in the variables that a text refers to. One with no value and no default stays. */
export function expand(text: string, env: Record<string, string | undefined>): string {
  return text.replace(REFERENCE, (whole, name: string, fallback?: string) =>
    fallback === undefined ? (env[name] ?? whole) : env[name] || fallback,
  );
}

/** The variables that the servers refer to, and those of them that have no default. */
export function variablesOf(servers: McpServers): { all: string[]; required: string[] } {
  const found = [...JSON.stringify(servers).matchAll(REFERENCE)];
  const namesIn = (matches: RegExpExecArray[]): string[] => [
    ...new Set(matches.map(([, name = '']) => name)),
  ];
  const required = found.filter(([, , fallback]) => fallback === undefined);
  return { all: namesIn(found), required: namesIn(required) };
}
