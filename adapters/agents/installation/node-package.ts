import { basename } from 'node:path';

const IN_PACKAGE = /^(?<root>.*?)\/node_modules\/(?<name>(@[^/]+\/)?[^/]+)/;

/** The folders with the code of the npm package that a file belongs to, if it belongs to one. */
export function findPackageFolders(path: string): string[] | undefined {
  const { root, name } = path.match(IN_PACKAGE)?.groups ?? {};
  if (root === undefined) return undefined;
  const modules = `${root}/node_modules`;
  // A global package keeps its dependencies inside itself, and needs none of its neighbours.
  return basename(root) === 'lib' ? [`${modules}/${name}`] : [modules];
}
