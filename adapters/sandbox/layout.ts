import { existsSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ECOSYSTEMS } from '../ecosystems/index.ts';
import type { Places, WorkspaceSpec } from './sandbox.ts';

export const SANDBOXED: Places = {
  workspace: '/workspace',
  deps: '/deps',
  home: '/home/agent',
  io: '/bakeoff',
  tmp: '/tmp',
};

export const SANDBOXED_GUEST = '/opt/bakeoff';
export const GATEWAY_SOCKET = '/run/bakeoff/proxy';

/** The places that start with the content of a snapshot and its layers. */
export const LAYERED = ['workspace', 'deps'] as const;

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

/** If not, the place is a real folder with all of its content. */
export function isOverlaid({ sandbox, copiesTree }: WorkspaceSpec, place: keyof Places): boolean {
  return sandbox.overlay && !(copiesTree && place === 'workspace');
}

/** Lowest first. The snapshot lies on top, so that no layer can change a tracked file. */
export function lowersOf(spec: WorkspaceSpec, place: keyof Places): string[] {
  const layers = spec.layers.map((layer) => join(layer, place)).filter((path) => existsSync(path));
  return place === 'workspace' && spec.snapshot ? [...layers, spec.snapshot] : layers;
}

/** The variable that marks a workspace's processes, as it stands in their environment. */
export function markerOf({ folder }: WorkspaceSpec): string {
  return `BAKEOFF_WORKSPACE=${basename(folder)}`;
}

/** Writes the files that a sandbox shows in /etc, so that its user has a name. */
export function writeAccounts({ folder }: WorkspaceSpec, uid: number, gid: number): void {
  writeFileSync(join(folder, 'passwd'), `agent:x:${uid}:${gid}::${SANDBOXED.home}:/bin/bash\n`);
  writeFileSync(join(folder, 'group'), `agent:x:${gid}:\n`);
}

/** Rewrites the absolute paths in what was installed under `host`, for another place. */
export function relocateInstalled(host: Places, from: Places, to: Places): void {
  for (const ecosystem of ECOSYSTEMS) {
    for (const place of LAYERED) ecosystem.relocate(host[place], from[place], to[place]);
  }
}
