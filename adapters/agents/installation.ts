import { realpathSync } from 'node:fs';
import { basename } from 'node:path';

/**
 * What a single program needs: itself, or for an npm package, the node_modules that it is installed
 * in.
 */
export function installationOf(program: string): { path: string; folder: string } {
  const path = realpathSync(program);
  const modules = path.indexOf('/node_modules/');
  if (modules < 0) return { path, folder: path };
  const root = path.slice(0, modules);
  const [name = ''] = path.slice(modules).match(/^\/node_modules\/(@[^/]+\/)?[^/]+/) ?? [];
  // A global package keeps its dependencies inside itself, and its neighbours are none of the
  // agent's business.
  return { path, folder: basename(root) === 'lib' ? root + name : `${root}/node_modules` };
}
