import { relative } from 'node:path';
import { isInside } from '../../adapters/system/folders.ts';

/** Where the user is. -C moves only bakeoff. */
export const STARTED_IN = process.cwd();

/** A path that the user can open from where they are. */
export function fromUser(path: string): string {
  return isInside(path, STARTED_IN) ? relative(STARTED_IN, path) || '.' : path;
}
