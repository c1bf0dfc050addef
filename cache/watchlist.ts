import { type Dirent, readdirSync, statSync } from 'node:fs';
import { quickHash } from './digest.ts';
import { unlessAbsent } from './files.ts';

/**
 * Files and folders as they stood at one moment. As git's index does, it tells whether any was touched since without
 * reading one: a write moves a file's change time, a new or lost name moves its folder's, and no tool sets that back.
 */
export interface Watchlist {
  paths: string[];
  stamp: string;
}

/** Watches `folders` with all the folders in them, and those of their files that `isWatched`. */
export function watchlistOf(folders: string[], isWatched: (path: string) => boolean): Watchlist {
  const paths: string[] = [];
  const marks: number[] = [];
  function add(path: string, isFolder: boolean): void {
    // A folder is marked before it is listed, so that no name can slip in between.
    paths.push(path);
    marks.push(...marksOf(path));
    for (const entry of isFolder ? entriesOf(path) : []) {
      const child = `${path}/${entry.name}`;
      if (!entry.isFile() || isWatched(child)) add(child, !entry.isFile());
    }
  }
  for (const folder of folders) add(folder, true);
  return { paths, stamp: stampOf(marks) };
}

export function isUntouched({ paths, stamp }: Watchlist): boolean {
  const marks: number[] = [];
  for (const path of paths) marks.push(...marksOf(path));
  return stampOf(marks) === stamp;
}

function marksOf(path: string): number[] {
  const stats = unlessAbsent(() => statSync(path));
  return stats ? [stats.ctimeMs, stats.size, stats.ino] : [-1];
}

function stampOf(marks: number[]): string {
  return quickHash(new Uint8Array(Float64Array.from(marks).buffer));
}

function entriesOf(folder: string): Dirent[] {
  return unlessAbsent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}
