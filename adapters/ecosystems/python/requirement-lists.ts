import { posix } from 'node:path';
import type { Dependencies } from '../dependencies.ts';
import { projectFile } from './pyproject.ts';

const INCLUDE = /^(-[rc]|--requirement|--constraint)[ =]*(\S+)/;
/** A package in a folder or archive of the repository, other than the project itself. */
const LOCAL_PACKAGE =
  /^(-e +|--editable[ =]+)?(file:)?(\.{1,2}\/)+\w|^(-e|--editable)[ =]+[\w/-]+$/;

/** The lines of a requirements file, less comments and hashes. */
function readLines(tree: Dependencies, path: string): string[] {
  const lines = projectFile(tree, path)
    .replace(/\\\r?\n/g, ' ')
    .split('\n');
  return lines.map((line) => line.replace(/(^|\s)#.*|\s--hash[ =]\S+/g, '').trim());
}

/** A requirements file and those that it includes. `flags` says which kinds of include count. */
function listIncluded(tree: Dependencies, first: string, flags: RegExp): string[] {
  const paths = new Set([first]);
  for (const path of paths) {
    for (const line of readLines(tree, path)) {
      const [, flag = '', other = ''] = line.match(INCLUDE) ?? [];
      if (flags.test(flag)) paths.add(posix.join(path, '..', other));
    }
  }
  return [...paths];
}

/** The requirements in a file, and in those that it includes. */
export function readList(tree: Dependencies, first: string): string[] {
  const lines = listIncluded(tree, first, /^--?r/).flatMap((path) => readLines(tree, path));
  return lines.filter((line) => /^\w/.test(line));
}

/** Whether installing a list takes more of the repository than its dependency files. */
export function listReadsSource(tree: Dependencies, first: string): boolean {
  return listIncluded(tree, first, /^-/).some((path) => {
    const full = posix.join(tree.cwd, path);
    if (!tree.files.has(full)) return tree.paths.includes(full);
    return readLines(tree, path).some((line) => LOCAL_PACKAGE.test(line));
  });
}
