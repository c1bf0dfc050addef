import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GUEST_FOLDER } from '../guest-folder.ts';
import { installedToolchains } from '../toolchains.ts';
import {
  CONFINEMENT,
  isSystemPath,
  type Mount,
  mountArguments,
  systemArguments,
} from './bubblewrap.ts';
import type { Sandbox } from './sandbox.ts';

/** The folders of a workspace: the tree, the package stores, a private HOME, our own files, and /tmp. */
export type Places = Record<'workspace' | 'deps' | 'home' | 'io' | 'tmp', string>;

export const SANDBOXED: Places = {
  workspace: '/workspace',
  deps: '/deps',
  home: '/home/agent',
  io: '/bakeoff',
  tmp: '/tmp',
};
export const SANDBOXED_GUEST = '/opt/bakeoff';

/** The places that start with the content of a snapshot and its layers. */
export const LAYERED = ['workspace', 'deps'] as const;

/** Files of the sandbox's /etc. */
export const ACCOUNTS = {
  passwd: `agent:x:1000:1000::${SANDBOXED.home}:/bin/bash\n`,
  group: 'agent:x:1000:\n',
};

/** Tests and agents make commits, which git refuses from nobody. */
export const GIT_IDENTITY = '[user]\nname = agent\nemail = agent@example.invalid\n';

export interface WorkspaceSpec {
  sandbox: Sandbox;
  /** A new, empty folder. The caller removes it. */
  folder: string;
  snapshot?: string;
  /** Read-only folders that each hold a workspace/ and a deps/, lowest first. */
  layers: string[];
  /** Host folders to show beside the toolchains. */
  tools: string[];
  /** Host folders that must not show, even if they lie inside one that does. */
  hidden: string[];
}

export function placesIn(folder: string): Places {
  const at = (name: string): string => join(folder, name);
  return {
    workspace: at('workspace'),
    deps: at('deps'),
    home: at('home'),
    io: at('io'),
    tmp: at('tmp'),
  };
}

/** Lowest first. The snapshot lies on top, so that no layer can change a tracked file. */
export function lowersOf(spec: WorkspaceSpec, place: keyof Places): string[] {
  const layers = spec.layers.map((layer) => join(layer, place)).filter((path) => existsSync(path));
  return place === 'workspace' && spec.snapshot ? [...layers, spec.snapshot] : layers;
}

/** All that bubblewrap shows a command, which is nothing else of this machine. */
export async function sandboxArguments(
  spec: WorkspaceSpec,
  more: Mount[],
  online: boolean,
): Promise<string[]> {
  const { folder, tools, hidden } = spec;
  const toolchains = [...(await installedToolchains()).folders, ...tools].filter(
    (path) => !isSystemPath(path),
  );
  const mounts: Mount[] = [
    ...(['home', 'io', 'tmp'] as const).map((place) => mountOf(spec, place)),
    ...Object.keys(ACCOUNTS).map((name) => ({ from: join(folder, name), to: `/etc/${name}` })),
    { from: GUEST_FOLDER, to: SANDBOXED_GUEST },
    ...toolchains.map((from) => ({ from })),
    ...more,
  ];
  return [
    ...CONFINEMENT,
    ...(online ? [] : ['--unshare-net']),
    ...systemArguments(hidden),
    ...LAYERED.flatMap((place) => layerArguments(spec, place)),
    ...mountArguments(mounts, hidden),
  ];
}

function layerArguments(spec: WorkspaceSpec, place: keyof Places): string[] {
  const lowers = spec.sandbox.overlay ? lowersOf(spec, place) : [];
  if (lowers.length === 0) return mountArguments([mountOf(spec, place)], []);
  const upper = placesIn(spec.folder)[place];
  const sources = lowers.flatMap((path) => ['--overlay-src', path]);
  return [...sources, '--overlay', upper, `${upper}.work`, SANDBOXED[place]];
}

function mountOf(spec: WorkspaceSpec, place: keyof Places): Mount {
  return { from: placesIn(spec.folder)[place], to: SANDBOXED[place], writable: true };
}
