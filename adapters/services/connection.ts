import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readText } from '../../cache/files.ts';
import type { ServiceSpec } from '../../manifest/types.ts';
import type { Mount } from '../sandbox/sandbox.ts';
import { isSystemPath } from '../sandbox/system-folders.ts';
import type { Connection } from '../sandbox/workspace.ts';
import { findProgram } from '../toolchains/toolchains.ts';
import type { Program, Server } from './server.ts';

const HOSTS_FILE = '/etc/hosts';

export function mergeConnections(connections: Connection[]): Connection {
  return {
    network: connections.find(({ network }) => network)?.network,
    online: connections.some(({ online }) => online),
    // Of two services of one kind, the first is the default.
    env: Object.assign({}, ...connections.map(({ env }) => env).reverse()),
    bins: connections.flatMap(({ bins = [] }) => bins),
    mounts: connections.flatMap(({ mounts = [] }) => mounts),
  };
}

/** Makes the services' host names lead to loopback, and past an agent's proxy. */
export function nameHosts(services: ServiceSpec[], folder: string, online: boolean): Connection {
  const hosts = services.flatMap(({ host }) => host ?? []);
  const names = ['localhost', 'bakeoff', ...hosts].join(' ');
  const from = join(folder, 'hosts');
  writeFileSync(from, `127.0.0.1 ${names}\n${online ? (readText(HOSTS_FILE) ?? '') : ''}`);
  const direct = hosts.join(',');
  const env = direct && !online ? { NO_PROXY: direct, no_proxy: direct } : {};
  return { env, mounts: [{ from, to: HOSTS_FILE }] };
}

/** With no sandbox, only the machine's own file can give a name. */
export function requireHosts(services: ServiceSpec[]): void {
  const lines = readText(HOSTS_FILE)?.match(/^127\.0\.0\.1\s[^#\n]*/gm) ?? [];
  const known = lines.flatMap((line) => line.split(/\s+/));
  const unknown = services.find(({ host }) => host && !known.includes(host));
  if (!unknown) return;
  const { name, host } = unknown;
  throw new Error(
    `With no sandbox, the host name ${host} cannot lead to the service ${name}. Remove its host and write localhost in env, or add "127.0.0.1 ${host}" to ${HOSTS_FILE}.`,
  );
}

/** Puts a server's clients on PATH, and nothing else that lies beside them. */
export function linkClients(server: Server, program: Program, folder: string): Connection {
  const bin = join(folder, 'clients');
  mkdirSync(bin);
  for (const name of server.clients) {
    const beside = join(dirname(program.path), name);
    const path = existsSync(beside) ? beside : findProgram(name);
    if (path) symlinkSync(path, join(bin, name));
  }
  return { bins: [bin], mounts: [{ from: bin }, ...mountsOf(program)] };
}

export function mountsOf({ folders }: Program): Mount[] {
  return folders.map((from) => ({ from, isOfSystem: isSystemPath(from) }));
}
