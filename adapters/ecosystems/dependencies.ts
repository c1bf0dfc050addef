import { posix } from 'node:path';
import picomatch from 'picomatch';
import { parentsOf } from '../system/folders.ts';

/** A commit, as far as dependencies go. Paths are relative to the repository. */
export interface Dependencies {
  /** The text of each dependency file. */
  files: Map<string, string>;
  /** Every path in the tree. */
  paths: string[];
  /** Where the commands run. */
  cwd: string;
  /** The text of each file that only tells how the project is set up, such as tox.ini. */
  setupFiles?: Map<string, string>;
  /** The toolchain versions that its test job names, once that has been observed. */
  ciVersions?: Record<string, string[]>;
}

/** The nearest path of a file with one of these names, in `cwd` or above it. */
export function findUp({ files, cwd }: Dependencies, names: string[]): string | undefined {
  for (let folder = cwd; ; folder = posix.dirname(folder)) {
    const found = names.map((name) => posix.join(folder, name)).find((path) => files.has(path));
    if (found || folder === '.') return found;
  }
}

/** The closest folder above `file` that has one of `names`, or else the root. */
export function nearestFolder(tree: Dependencies, file: string, names: string[]): string {
  return posix.dirname(findUp({ ...tree, cwd: posix.dirname(file) }, names) ?? '.');
}

export function outermostFolder(
  tree: Dependencies,
  file: string,
  name: string,
): string | undefined {
  return ['.', ...parentsOf(file)].find((folder) => tree.files.has(posix.join(folder, name)));
}

/** Those of `folders` that a workspace at `root` lists. A glob that starts with "!" excludes. */
export function membersAmong(folders: string[], root: string, globs: string[]): string[] {
  const below = (glob: string): string =>
    posix.join(root, glob.replace(/^!/, '')).replace(/\/$/, '');
  const listed = globs.filter((glob) => !glob.startsWith('!')).map(below);
  const ignore = globs.filter((glob) => glob.startsWith('!')).map(below);
  const isMember = picomatch(listed, { ignore });
  return folders.filter((folder) => isMember(folder));
}
