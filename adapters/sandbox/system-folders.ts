import { delimiter } from 'node:path';
import { isInside } from '../folders.ts';

export const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];

export function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isInside(path, folder));
}

export function hostPath(): string[] {
  return (process.env.PATH ?? '').split(delimiter);
}
