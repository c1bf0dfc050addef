import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { findKeg } from '../../toolchains/homebrew.ts';
import { findCodexParts } from './codex-package.ts';
import { findPackageFolders } from './node-package.ts';
import { findShimTarget, findWrappedProgram } from './shim.ts';

export interface ProgramInstallation {
  /** The real path of the file to run. */
  path: string;
  /** The files and folders that it needs, itself among them. */
  folders: string[];
}

/**
 * What a program needs, however it was installed. A folder counts only if a package manager owns
 * all of it: the one that a program lies in may be the user's home, or hold a login.
 */
export function findInstallation(program: string): ProgramInstallation {
  const real = realpathSync(program);
  const path = findShimTarget(real) ?? real;
  const wrapped = findWrappedProgram(path);
  const files = wrapped ? [path, wrapped] : [path];
  const folders = files.flatMap((file) => findFolders(basename(program), file));
  return { path, folders: [...new Set(folders)] };
}

function findFolders(name: string, path: string): string[] {
  const parts = name === 'codex' ? findCodexParts(path) : [];
  return findKeg(path)?.folders ?? findPackageFolders(path) ?? [path, ...parts];
}
