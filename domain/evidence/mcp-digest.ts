// The digest is in the key of paid attempts. A golden test pins it.

import { basename, isAbsolute, join, relative } from 'node:path';
import { isInside } from '../../adapters/system/folders.ts';
import { digestOf } from '../../cache/digest.ts';
import { mapValues } from '../../manifest/mcp-servers.ts';
import type { McpServer } from '../../manifest/types.ts';
import type { Candidate } from '../bench/candidates.ts';
import { memoize } from '../bench/maps.ts';
import { secretsIn } from './secret-variables.ts';
import { Secrets } from './secrets.ts';

/** What a candidate's `mcp` says, less its secrets, its variables' values and where its files lie. */
export const mcpDigest = memoize(({ mcp, hasMcpFromFiles, mount }: Candidate) => {
  if (!mcp || hasMcpFromFiles) return undefined;
  return digestOf(mapValues(mcp, (server) => lastingPartOf(server, mount)));
});

function lastingPartOf(server: McpServer, mounts: string[]): object {
  const { mask } = new Secrets(secretsInCall(server));
  if ('url' in server) {
    const headers = Object.keys(server.headers ?? {}).sort();
    return { type: server.type, url: mask(server.url), headers };
  }
  const portable = (word: string): string => {
    const mount = mounts.find((path) => isAbsolute(word) && isInside(word, path));
    return mount ? join(basename(mount), relative(mount, word)) : mask(word);
  };
  return {
    command: basename(server.command),
    args: (server.args ?? []).map(portable),
    env: Object.keys(server.env ?? {}).sort(),
  };
}

/** The secrets that are written out anywhere in a server's settings. */
export function secretsOfServer(server: McpServer): string[] {
  const named = Object.entries(('url' in server ? server.headers : server.env) ?? {});
  const values = named.flatMap(([name, value]) => secretsOf(name, value));
  return [...values, ...secretsInCall(server)];
}

/** As in `--token VALUE`, `--token=VALUE`, `?token=VALUE`, "Authorization: VALUE" or a URL's login. */
function secretsInCall(server: McpServer): string[] {
  const words = 'url' in server ? [server.url] : (server.args ?? []);
  return words.flatMap((word, index) => {
    const option = words[index - 1]?.match(/^--?([\w-]+)$/)?.[1] ?? '';
    const pairs = [...word.matchAll(/([\w-]+)(?:=|: )([^&]+)/g)];
    return [
      ...secretsOf(option, word),
      ...pairs.flatMap(([, name = '', value = '']) => secretsOf(name, value)),
      ...(URL.canParse(word) ? word.split('/').flatMap((part) => secretsOf('', part)) : []),
    ];
  });
}

function secretsOf(name: string, value: string): string[] {
  return secretsIn({ [name]: value.replace(/^(Bearer|Basic|Token) /i, '') });
}
