import { posix } from 'node:path';
import { quote } from '../shell.ts';
import { type Dependencies, type Ecosystem, findUp } from './ecosystem.ts';

export interface PackageJson {
  version?: string;
  bin?: unknown;
  scripts?: Record<string, string>;
  workspaces?: unknown;
  packageManager?: string;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  packages?: Record<string, PackageJson>;
}

const DECLARING_FIELD = /[dD]ependencies|^(name|private|overrides|resolutions|workspaces|packageManager|pnpm)$/;
const LIFECYCLE_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare', 'prepublish'];
const LOCKFILES = ['pnpm-lock.yaml', 'yarn.lock', 'package-lock.json', 'npm-shrinkwrap.json'];
const DEPENDENCY_FILES = [
  /package(-lock)?\.json|npm-shrinkwrap\.json|\.npmrc/,
  /pnpm-(lock|workspace)\.yaml|\.pnpmfile\.cjs|patches\/.*\.patch/,
  /yarn\.lock|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*/,
];
const PNPM_BY_LOCKFILE: Record<string, string> = { '5.3': '6', '5.4': '7', '6.0': '8', '6.1': '8' };

export const node: Ecosystem = {
  name: 'node',
  toolchain: ['node'],
  marker: /^package\.json$/,
  dependencyFile: new RegExp(`(^|/)(${DEPENDENCY_FILES.map(({ source }) => source).join('|')})$`),
  configuration: [
    '**/{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-*.yaml,yarn.lock}',
    '**/node_modules/**',
    ...[
      '**/.{npmrc,yarnrc,pnpmfile,pnp,mocharc,babelrc,swcrc,taprc}*',
      '**/.yarn/**',
      '**/{tsconfig*,node.config}.json',
    ],
    '**/{ava,jest,vitest,vite,babel}*.{config,setup,workspace,projects}.*',
    '**/{setupTests.*,mocha.opts}',
  ],
  plainInstall: /^(npm (ci|install|i)|pnpm (install|i)|yarn( install)?)( +--?[\w-]+(=\S+)?)*$/,

  declared(path, text) {
    const name = posix.basename(path);
    const json = name.endsWith('.json') ? readPackage(text) : undefined;
    if (!json) return text;
    if (name !== 'package.json') return JSON.stringify(withoutOwnVersion(json));
    const fields = Object.entries(json).filter(([field]) => DECLARING_FIELD.test(field));
    // Members of a workspace are linked to each other by version.
    return JSON.stringify({ ...Object.fromEntries(fields), version: path === name ? undefined : json.version });
  },

  defaultInstall(dependencies) {
    if (!packagesOf(dependencies).some(({ json }) => json.dependencies || json.devDependencies || json.workspaces)) {
      return undefined;
    }
    const anchor = findUp(dependencies, [...LOCKFILES, 'pnpm-workspace.yaml']) ?? '';
    const folder = anchor ? posix.relative(dependencies.cwd, posix.dirname(anchor)) : '';
    const command = installCommand(managerOf(dependencies), posix.basename(anchor));
    return folder ? `cd ${quote(folder)} && ${command}` : command;
  },

  needsSource(dependencies, command) {
    const runsScripts = command !== undefined && !command.includes('--ignore-scripts');
    const packages = packagesOf(dependencies);
    const hasMembers = packages.some(({ json }) => json.workspaces) || dependencies.files.has('pnpm-workspace.yaml');
    return packages.some(({ path, json }) => {
      const versions = Object.values({ ...json.dependencies, ...json.devDependencies });
      if (versions.some((version) => /^(file:|portal:|\.{0,2}\/)/.test(version))) return true;
      if (hasMembers && json.bin && path !== 'package.json') return true;
      return runsScripts && LIFECYCLE_SCRIPTS.some((script) => json.scripts?.[script]);
    });
  },

  prelude(dependencies, command) {
    const manager = command.match(/\b(pnpm|yarn)\b/)?.[1];
    if (!manager) return undefined;
    const add = (release: string): string => `npm install --global --prefix "$BAKEOFF_DEPS/node" ${quote(release)}`;
    // The newest pnpm does not start on Node 20, and the one before reads the same lockfile.
    const fallback = manager === 'pnpm' ? ` && { pnpm root >/dev/null 2>&1 || ${add('pnpm@10')}; }` : '';
    return add(releaseOf(manager, dependencies)) + fallback;
  },

  environment: ({ workspace, cwd, deps, online }) => ({
    bins: [`${cwd}/node_modules/.bin`, `${workspace}/node_modules/.bin`, `${deps}/node/bin`],
    env: {
      npm_config_audit: 'false',
      npm_config_fund: 'false',
      npm_config_update_notifier: 'false',
      npm_config_offline: String(!online),
      npm_config_manage_package_manager_versions: 'false',
      npm_config_package_manager_strict: 'false',
      YARN_ENABLE_TELEMETRY: '0',
      YARN_NODE_LINKER: 'node-modules',
      YARN_ENABLE_IMMUTABLE_INSTALLS: 'false',
      HUSKY: '0',
    },
  }),
};

/** Undefined for a file that is not JSON, as a test's fixture may not be. */
export function readPackage(text: string | undefined): PackageJson | undefined {
  try {
    return (JSON.parse(text ?? '') as PackageJson | null) ?? undefined;
  } catch {
    return undefined;
  }
}

export function managerOf(dependencies: Dependencies): string {
  const anchor = posix.basename(findUp(dependencies, [...LOCKFILES, 'pnpm-workspace.yaml']) ?? '');
  return (pinnedManager(dependencies) ?? anchor).match(/^(pnpm|yarn)/)?.[0] ?? 'npm';
}

function installCommand(manager: string, lockfile: string): string {
  if (manager === 'pnpm') return 'pnpm install --no-frozen-lockfile --config.engine-strict=false';
  if (manager === 'yarn') return 'yarn install';
  // Old lockfiles often disagree with package.json, or with today's rules for peers.
  const lenient = 'npm install --legacy-peer-deps';
  return lockfile.endsWith('.json') ? `npm ci || ${lenient}` : `npm install || ${lenient}`;
}

/** The npm package of the pnpm or yarn that this commit was made with. */
function releaseOf(manager: string, dependencies: Dependencies): string {
  const pinned = pinnedManager(dependencies)?.match(new RegExp(`^${manager}@([\\d.]+)`))?.[1];
  const lockfile = dependencies.files.get(findUp(dependencies, LOCKFILES) ?? '') ?? '';
  if (manager === 'pnpm') {
    const format = lockfile.match(/^lockfileVersion: '?([\d.]+)/)?.[1] ?? '';
    // pnpm 7 and older need their last release to work on Node 20.
    const version = pinned?.replace(/^([67])\..*/, '$1') ?? PNPM_BY_LOCKFILE[format] ?? '10';
    return `pnpm@${version}`;
  }
  const version = pinned ?? (lockfile.includes('__metadata:') ? '4' : '1');
  return version.startsWith('1') ? `yarn@${version}` : `@yarnpkg/cli-dist@${version}`;
}

function pinnedManager(dependencies: Dependencies): string | undefined {
  const paths = [findUp(dependencies, ['package.json']), 'package.json'];
  return paths.map((path) => readPackage(dependencies.files.get(path ?? ''))?.packageManager).find(Boolean);
}

function packagesOf({ files }: Dependencies): { path: string; json: PackageJson }[] {
  const paths = [...files.keys()].filter((path) => posix.basename(path) === 'package.json');
  const own = paths.filter((path) => !/(^|\/)(__)?(fixtures?|node_modules)(__)?\//.test(path));
  return own.map((path) => ({ path, json: readPackage(files.get(path)) ?? {} }));
}

/** A lockfile's root version changes at each release, while no dependency does. */
function withoutOwnVersion(lockfile: PackageJson): PackageJson {
  const root = lockfile.packages?.[''];
  const packages = root ? { ...lockfile.packages, '': { ...root, version: undefined } } : lockfile.packages;
  return { ...lockfile, version: undefined, packages };
}
