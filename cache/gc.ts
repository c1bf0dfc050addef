import { join } from 'node:path';
import { listFolder } from './files.ts';

/** Folders of large things, each of which is either in use or not. */
const ITEM_FOLDERS = ['layers', 'snapshots', 'mirrors', 'programs'];

/** Folders that nothing refers to between runs. */
const SPARE_FOLDERS = ['tmp', 'downloads', 'compiled', 'histories', 'agents', 'services', 'memo'];

/**
 * What can go from a cache: all but the paths in use and the small records, or with no list,
 * everything.
 */
export function garbageIn(cache: string, inUse?: Set<string>): string[] {
  const within = (folder: string): string[] => listFolder(folder).map((name) => join(folder, name));
  if (!inUse) return within(cache);
  const items = ITEM_FOLDERS.flatMap((name) => within(join(cache, name))).filter(
    (path) => !inUse.has(path),
  );
  return [
    ...items,
    ...SPARE_FOLDERS.map((name) => join(cache, name)).filter((path) => within(path).length > 0),
  ];
}
