import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';

const IN_PACKAGE = /^(?<root>.*?)\/node_modules\/(?<name>(@[^/]+\/)?[^/]+)/;

/** The folders with the code of the npm package that a file belongs to, if it belongs to one. */
export function findPackageFolders(path: string): string[] | undefined {
  const own = packageFolderOf(path);
  if (!own) return undefined;
  // pnpm gives each package a node_modules of its own, in which its dependencies are links.
  const folders = new Set([own]);
  for (const folder of folders) {
    const linked = basename(folder) === 'node_modules' ? listLinkedPackages(folder) : [];
    for (const other of linked.flatMap((target) => packageFolderOf(target) ?? []))
      folders.add(other);
  }
  return [...folders];
}

function packageFolderOf(path: string): string | undefined {
  const { root, name } = path.match(IN_PACKAGE)?.groups ?? {};
  if (root === undefined) return undefined;
  const modules = `${root}/node_modules`;
  // A global package keeps its dependencies inside itself, and needs none of its neighbours.
  return basename(root) === 'lib' ? `${modules}/${name}` : modules;
}

/** The real paths of the links in a node_modules, or in one of its scopes. */
function listLinkedPackages(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isSymbolicLink()) return existsSync(path) ? [realpathSync(path)] : [];
    return entry.isDirectory() && entry.name.startsWith('@') ? listLinkedPackages(path) : [];
  });
}
