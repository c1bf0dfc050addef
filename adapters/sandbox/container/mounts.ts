import { cpSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { GUEST_FOLDER } from '../../guest-folder.ts';
import { isInside, makeScratch } from '../../system/folders.ts';
import { SANDBOXED_GUEST } from '../layout.ts';
import { accountMounts, findExposed, mountOf, outermostFirst } from '../mounts.ts';
import type { Mount, WorkspaceSpec } from '../sandbox.ts';
import { AGENT_LAYER } from './arguments.ts';

/** Not /tmp: programs make Unix sockets there, which a folder shared with a virtual machine cannot hold. */
const SHARED_PLACES = ['workspace', 'deps', 'home', 'io'] as const;
const LARGEST_COPY = 2 ** 20;

/**
 * All that a container sees of this machine. What a virtual machine may not share, such as
 * bakeoff's own files or a CA bundle, is copied to `scratch` first.
 */
export function prepareMounts(spec: WorkspaceSpec, more: Mount[], scratch: string): Mount[] {
  const copy = ({ from, to = from }: Mount): Mount => {
    const copied = join(makeScratch(scratch), 'copy');
    cpSync(realpathSync(from), copied, { recursive: true, dereference: true });
    return { from: copied, to };
  };
  const mounts = [
    ...SHARED_PLACES.map((place) => mountOf(spec, place)),
    ...accountMounts(spec),
    copy({ from: GUEST_FOLDER, to: SANDBOXED_GUEST }),
    ...(spec.agentLayer ? [{ from: spec.agentLayer, to: AGENT_LAYER }] : []),
    ...spec.tools.map((from) => ({ from })),
    ...onePerTarget(more).map((mount) => (isCopied(mount) ? copy(mount) : mount)),
  ];
  const covers = mounts
    .flatMap((mount) => findExposed(mount, spec.hidden))
    .map((to) => ({ from: makeScratch(scratch), to, writable: true }));
  return outermostFirst(onePerTarget([...mounts, ...covers]));
}

function isCopied({ from, writable }: Mount): boolean {
  const stats = statSync(from);
  return !writable && (isInside(from, '/etc') || (stats.isFile() && stats.size < LARGEST_COPY));
}

/** An engine refuses two mounts at one path. The later one stays. */
function onePerTarget(mounts: Mount[]): Mount[] {
  return [...new Map(mounts.map((mount) => [mount.to ?? mount.from, mount])).values()];
}
