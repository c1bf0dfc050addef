import { existsSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { isInside } from '../system/folders.ts';
import { placesIn, SANDBOXED } from './layout.ts';
import type { Mount, Places, WorkspaceSpec } from './sandbox.ts';

export function mountOf(spec: WorkspaceSpec, place: keyof Places): Mount {
  return { from: placesIn(spec.folder)[place], to: SANDBOXED[place], writable: true };
}

export function accountMounts({ folder }: WorkspaceSpec): Mount[] {
  return ['passwd', 'group'].map((name) => ({ from: join(folder, name), to: `/etc/${name}` }));
}

/** In this order, none covers another. */
export function outermostFirst(mounts: Mount[]): Mount[] {
  const depth = (mount: Mount): number => (mount.to ?? mount.from).split('/').length;
  return mounts.toSorted((left, right) => depth(left) - depth(right));
}

/** Where a mount would show hidden folders. A bench in /usr/src must not come along with /usr. */
export function findExposed(mount: Mount, hidden: string[]): string[] {
  const shown = realpathSync(mount.from);
  return hidden
    .filter((path) => existsSync(path))
    .map((path) => realpathSync(path))
    .filter((path) => path !== shown && isInside(path, shown))
    .map((path) => (mount.to ?? mount.from) + path.slice(shown.length));
}
