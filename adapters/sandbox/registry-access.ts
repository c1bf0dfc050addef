import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import type { Mount } from './sandbox.ts';
import { isSystemPath } from './system-folders.ts';
import type { Command, Workspace } from './workspace.ts';

const NETWORK_VARIABLE =
  /^(https?_proxy|no_proxy|all_proxy|ssl_cert_(file|dir)|\w+_ca_(bundle|certs)|git_ssl_cainfo)$/i;

/** The user's proxy and certificate settings. */
export function networkEnvironment(): Record<string, string> {
  return variablesMatching(NETWORK_VARIABLE);
}

/**
 * Read-only mounts of the files and folders that variables point at, such as a company's CA bundle.
 */
export function mountsNamedIn(env: Record<string, string>): Mount[] {
  const paths = Object.values(env).filter((value) => isAbsolute(value) && existsSync(value));
  return paths.map((from) => ({
    from,
    isOfSystem: isSystemPath(from) || from.startsWith('/etc/ssl/certs'),
  }));
}

/**
 * Lets an install's script reach the user's registries. Their settings go to the workspace's HOME,
 * which is no part of a layer. `downloads` is a cache that installs share and nothing else sees.
 */
export function registryAccess(
  workspace: Workspace,
  downloads: string,
  script: string,
): Pick<Command, 'script' | 'online' | 'env' | 'mounts'> {
  const registries = ECOSYSTEMS.map(({ registry }) => registry);
  mkdirSync(downloads, { recursive: true });
  copyHomeFiles(
    ['.netrc', ...registries.flatMap(({ homeFiles }) => homeFiles)],
    workspace.host.home,
  );

  const variables = registries.map((registry) => registry.variables);
  const inherited = { ...networkEnvironment(), ...variablesMatching(...variables) };
  const cache = workspace.isSandboxed ? '/downloads' : downloads;
  const caches = registries.flatMap((registry) => Object.entries(registry.caches(cache)));
  const systemFiles = registries.flatMap((registry) => registry.systemFiles).filter(existsSync);
  return {
    script: registries.reduce((text, one) => one.withSharedDownloads(text, cache), script),
    online: true,
    env: { ...inherited, ...Object.fromEntries(caches) },
    mounts: [
      ...mountsNamedIn(inherited),
      ...systemFiles.map((from) => ({ from })),
      { from: downloads, to: cache, writable: true },
    ],
  };
}

function copyHomeFiles(names: string[], home: string): void {
  for (const name of names.filter((one) => existsSync(join(homedir(), one)))) {
    cpSync(join(homedir(), name), join(home, name), { dereference: true });
  }
}

function variablesMatching(...patterns: RegExp[]): Record<string, string> {
  const variables = Object.entries(process.env).filter(([name]) =>
    patterns.some((pattern) => pattern.test(name)),
  );
  return Object.fromEntries(variables.map(([name, value]) => [name, value ?? '']));
}
