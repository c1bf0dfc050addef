import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { isSystemPath, type Mount } from './bubblewrap.ts';
import type { Command, Workspace } from './workspace.ts';

const NETWORK_VARIABLE =
  /^(https?_proxy|no_proxy|all_proxy|ssl_cert_(file|dir)|\w+_ca_(bundle|certs)|git_ssl_cainfo)$/i;
const REGISTRY_VARIABLES = [
  /^(npm_config_(registry|cafile|@|\/\/|_auth)|npm_token|node_auth_token|yarn_npm_)/i,
  /^(PIP_|UV_(INDEX|DEFAULT_INDEX|EXTRA_INDEX|NATIVE_TLS))/,
  /^GO(PROXY|PRIVATE|SUMDB|NOSUMDB|NOPROXY|INSECURE)$|^CARGO_(REGISTR|HTTP_|NET_)/,
];

const HOME_SETTINGS = [
  '.npmrc',
  '.yarnrc',
  '.yarnrc.yml',
  '.netrc',
  '.config/pip/pip.conf',
  '.pip/pip.conf',
  '.config/uv/uv.toml',
  '.config/go/env',
  '.m2/settings.xml',
  '.cargo/config.toml',
  '.cargo/credentials.toml',
];
const SYSTEM_SETTINGS = ['/etc/pip.conf', '/etc/npmrc', '/etc/maven/settings.xml'];

/** The user's proxy and certificate settings. */
export function networkEnvironment(): Record<string, string> {
  return variablesMatching(NETWORK_VARIABLE);
}

/** Read-only mounts of the files and folders that variables point at, such as a company's CA bundle. */
export function mountsNamedIn(env: Record<string, string>): Mount[] {
  const paths = Object.values(env).filter((value) => isAbsolute(value) && existsSync(value));
  return paths
    .filter((path) => !isSystemPath(path) && !path.startsWith('/etc/ssl/certs'))
    .map((from) => ({ from }));
}

/**
 * Lets an install reach the user's registries. Their settings go to the workspace's HOME, which is no part of a
 * layer. `downloads` is a cache that installs share and nothing else sees.
 */
export function registryAccess(workspace: Workspace, downloads: string): Partial<Command> {
  mkdirSync(downloads, { recursive: true });
  for (const name of HOME_SETTINGS.filter((setting) => existsSync(join(homedir(), setting)))) {
    cpSync(join(homedir(), name), join(workspace.host.home, name), { dereference: true });
  }
  const inherited = { ...networkEnvironment(), ...variablesMatching(...REGISTRY_VARIABLES) };
  const cache = workspace.isSandboxed ? '/downloads' : downloads;
  const settings = SYSTEM_SETTINGS.filter((path) => existsSync(path)).map((from) => ({ from }));
  return {
    online: true,
    env: {
      ...inherited,
      npm_config_cache: `${cache}/npm`,
      PIP_CACHE_DIR: `${cache}/pip`,
      UV_CACHE_DIR: `${cache}/uv`,
    },
    mounts: [
      ...mountsNamedIn(inherited),
      ...settings,
      { from: downloads, to: cache, writable: true },
    ],
  };
}

function variablesMatching(...patterns: RegExp[]): Record<string, string> {
  const variables = Object.entries(process.env).filter(([name]) =>
    patterns.some((pattern) => pattern.test(name)),
  );
  return Object.fromEntries(variables.map(([name, value]) => [name, value ?? '']));
}
