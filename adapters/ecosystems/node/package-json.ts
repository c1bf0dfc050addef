import { posix } from 'node:path';
import { parentsOf } from '../../system/folders.ts';
import { type Dependencies, findUp, membersAmong } from '../dependencies.ts';

/** The names of the scripts that run tests. */
export const TEST_SCRIPT = /test|spec|unit/;

const FILE_THAT_IS_RUN = /(?<=\b(node|tsx|ts-node) +)[\w.][\w./-]*/g;
const BUILD_FOLDER = /^(dist|build|lib|out)\/((esm|cjs)\/)?/;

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

/** Whether a package's main, exports, bin or scripts name this file, or what is built from it. */
export function isEntryPoint(tree: Dependencies, path: string): boolean {
  const bare = (file: string): string => posix.normalize(file).replace(/\.[cm]?[jt]sx?$/, '');
  return packagesOf(tree).some(({ path: manifest, json }) => {
    const own = bare(posix.relative(posix.dirname(manifest), path));
    const declared = stringsIn([json.main ?? 'index', json.module, json.exports, json.bin]);
    const entries = [...declared, ...filesRunBy(json.scripts ?? {})].map(bare);
    return entries.some((entry) => entry === own || entry.replace(BUILD_FOLDER, 'src/') === own);
  });
}

function filesRunBy(scripts: Record<string, string>): string[] {
  const commands = Object.entries(scripts).filter(([name]) => !TEST_SCRIPT.test(name));
  const files = commands.flatMap(([, command]) => String(command).match(FILE_THAT_IS_RUN) ?? []);
  return files.filter((file) => !/\b(tests?|spec)\.\w+$/.test(file));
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
