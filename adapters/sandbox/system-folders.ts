import { realpathSync } from 'node:fs';
import { delimiter } from 'node:path';
import { TOOLCHAINS } from '../ecosystems/index.ts';
import { isInside } from '../system/folders.ts';
import { installedToolchains } from '../toolchains/toolchains.ts';

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];

export function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isInside(path, folder));
}

export function hostPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter);
}

/** The folders with the programs of this machine's toolchains, other than the system's. */
export async function toolchainPath(): Promise<string[]> {
  const { bins } = await installedToolchains(TOOLCHAINS);
  return bins.filter((folder) => !['/usr/bin', '/bin'].includes(folder));
}

export function ownNode(): string {
  return realpathSync(process.execPath);
}
