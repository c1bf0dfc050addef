import { posix } from 'node:path';
import { parentsOf } from '../../folders.ts';
import { type Dependencies, findUp, membersAmong } from '../ecosystem.ts';

export interface PackageJson {
  name?: string;
  version?: string;
  main?: unknown;
  module?: unknown;
  exports?: unknown;
  bin?: unknown;
  scripts?: Record<string, string>;
  workspaces?: string[] | { packages?: string[] };
  engines?: { node?: unknown };
  packageManager?: string;
  jest?: unknown;
  ava?: unknown;
  mocha?: unknown;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
  dependenciesMeta?: Record<string, { injected?: boolean }>;
  packages?: Record<string, PackageJson>;
}

/** Undefined for a file that is not JSON, as a test's fixture may not be. */
export function readPackage(text: string | undefined): PackageJson | undefined {
  try {
    return (JSON.parse(text ?? '') as PackageJson | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function nearestPackage(dependencies: Dependencies): PackageJson | undefined {
  return readPackage(dependencies.files.get(findUp(dependencies, ['package.json']) ?? ''));
}

/** The project's own packages, and not its tests' fixtures. */
export function packagesOf({ files }: Dependencies): { path: string; json: PackageJson }[] {
  const paths = [...files.keys()].filter((path) => posix.basename(path) === 'package.json');
  const own = paths.filter((path) => !/(^|\/)(__)?(fixtures?|node_modules)(__)?\//.test(path));
  return own.map((path) => ({ path, json: readPackage(files.get(path)) ?? {} }));
}

/** Whether a package's main, exports or bin is this file. */
export function isEntryPoint(tree: Dependencies, path: string): boolean {
  const bare = (file: string): string => file.replace(/\.[cm]?[jt]sx?$/, '');
  return packagesOf(tree).some(({ path: manifest, json }) => {
    const entries = stringsIn([json.main ?? 'index', json.module, json.exports, json.bin]);
    return entries.some((entry) => bare(posix.join(manifest, '..', entry)) === bare(path));
  });
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** The packages of the npm, yarn or pnpm workspace at or above `cwd`. */
export async function findMembers(tree: Dependencies): Promise<string[]> {
  for (const root of ['.', ...parentsOf(posix.join(tree.cwd, 'package.json'))]) {
    const globs = await readMemberGlobs(tree, root);
    if (globs.length === 0) continue;
    const folders = packagesOf(tree).map(({ path }) => posix.dirname(path));
    return [root, ...membersAmong(folders, root, globs)];
  }
  return [];
}

async function readMemberGlobs({ files }: Dependencies, root: string): Promise<string[]> {
  const ofPnpm = files.get(posix.join(root, 'pnpm-workspace.yaml'));
  if (ofPnpm) {
    const { parseDocument } = (await import('yaml')).default;
    return stringsIn((parseDocument(ofPnpm).toJS() as { packages?: unknown } | null)?.packages);
  }
  const { workspaces } = readPackage(files.get(posix.join(root, 'package.json'))) ?? {};
  return stringsIn(Array.isArray(workspaces) ? workspaces : workspaces?.packages);
}
