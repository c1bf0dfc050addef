import { posix } from 'node:path';
import type { Ecosystem } from '../ecosystem.ts';
import { detectNode, optionalBuild, toolchainWarning } from './detect.ts';
import {
  findMembers,
  isEntryPoint,
  type PackageJson,
  packagesOf,
  readPackage,
} from './package-json.ts';
import { installCommand, managerOf, provideManager } from './package-manager.ts';
import { NODE_SETTINGS } from './settings.ts';
import { javascriptSyntax } from './syntax.ts';

const DECLARING_FIELD =
  /[dD]ependencies|^(name|private|overrides|resolutions|workspaces|packageManager|pnpm)$/;
const LIFECYCLE_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare', 'prepublish'];
const DEPENDENCY_FILES = [
  /package(-lock)?\.json|npm-shrinkwrap\.json|\.npmrc/,
  /pnpm-(lock|workspace)\.yaml|\.pnpmfile\.cjs|patches\/.*\.patch/,
  /yarn\.lock|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*/,
];

export const node: Ecosystem = {
  name: 'node',
  toolchain: [
    {
      name: 'node',
      version: ['--version'],
      home: ['-p', 'path.resolve(process.execPath, "../..")'],
      livesInHome: true,
      parts: [
        'bin',
        'lib/node_modules/npm',
        'lib/node_modules/corepack',
        'include',
        'ssl/cacert.pem',
        'ssl/cert.pem',
      ],
    },
  ],
  registry: {
    variables: /^(npm_config_(registry|cafile|@|\/\/|_auth)|npm_token|node_auth_token|yarn_npm_)/i,
    homeFiles: ['.npmrc', '.yarnrc', '.yarnrc.yml'],
    systemFiles: ['/etc/npmrc'],
    caches: (folder) => ({ npm_config_cache: `${folder}/npm` }),
  },
  tests: [
    '**/{__tests__,__snapshots__,__mocks__,__fixtures__}/**',
    '**/{test,tests}.{js,cjs,mjs,ts}',
    '**/test.*.{md,snap}',
    '**/{test-*,*_test,*_tests}.js',
  ],
  testTitle: /\b(?:test|it)(?:\.\w+)*\(\s*(["'`])(.+?)\1\s*,/g,
  syntax: javascriptSyntax,
  onlyTests: ['**/{__tests__,__snapshots__,__mocks__,__fixtures__}/**'],
  testSettings: [
    '**/.{mocharc,taprc}*',
    '**/{ava,jest,vitest}*.{config,setup,workspace,projects}.*',
    '**/{setupTests.*,mocha.opts}',
  ],
  settingsFiles: NODE_SETTINGS,
  isEntryPoint,
  findMembers,
  packagesFolder: 'node_modules',
  generated: /^node_modules$/i,
  marker: /^package\.json$/,
  dependencyFile: new RegExp(`(^|/)(${DEPENDENCY_FILES.map(({ source }) => source).join('|')})$`),
  configuration: [
    '**/{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-*.yaml,yarn.lock}',
    '**/{node_modules,.yarn}/**',
    '**/.{npmrc,yarnrc,pnpmfile,pnp,babelrc,swcrc}*',
    '**/{tsconfig*,node.config}.json',
    '**/{vite,babel}*.{config,setup,workspace,projects}.*',
  ],
  plainInstall: /^(npm (ci|install|i)|pnpm (install|i)|yarn( install)?)( +--?[\w-]+(=\S+)?)*$/,

  declared(path, text) {
    const name = posix.basename(path);
    const json = name.endsWith('.json') ? readPackage(text) : undefined;
    if (!json) return text;
    if (name !== 'package.json') return JSON.stringify(withoutOwnVersion(json));
    const fields = Object.entries(json).filter(([field]) => DECLARING_FIELD.test(field));
    // Members of a workspace are linked to each other by version.
    return JSON.stringify({
      ...Object.fromEntries(fields),
      version: path === name ? undefined : json.version,
    });
  },

  defaultInstall(dependencies) {
    const packages = packagesOf(dependencies);
    const declaresAny = packages.some(
      ({ json }) => json.dependencies || json.devDependencies || json.workspaces,
    );
    return declaresAny ? installCommand(dependencies) : undefined;
  },

  needsSource(dependencies, command) {
    const runsScripts = command !== undefined && !command.includes('--ignore-scripts');
    const packages = packagesOf(dependencies);
    const hasMembers =
      packages.some(({ json }) => json.workspaces) || dependencies.files.has('pnpm-workspace.yaml');
    return packages.some(({ path, json }) => {
      const versions = Object.values({ ...json.dependencies, ...json.devDependencies });
      if (versions.some((version) => /^(file:|portal:|\.{0,2}\/)/.test(version))) return true;
      if (hasMembers && json.bin && path !== 'package.json') return true;
      return runsScripts && LIFECYCLE_SCRIPTS.some((script) => json.scripts?.[script]);
    });
  },

  prelude(dependencies, command) {
    const manager = command.match(/\b(pnpm|yarn)\b/)?.[1];
    return manager && provideManager(manager, dependencies);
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

  detect: detectNode,
  optionalBuild,
  toolchainWarning,

  async remedy({ reason, tree, dayAfter }) {
    if (reason !== 'install-failed' && reason !== 'red-at-fix') return undefined;
    if (managerOf(tree) !== 'npm') return undefined;
    return {
      install: `npm install --legacy-peer-deps --ignore-scripts --before=${await dayAfter()}`,
    };
  },
};

/** A lockfile's root version changes at each release, while no dependency does. */
function withoutOwnVersion(lockfile: PackageJson): PackageJson {
  const root = lockfile.packages?.[''];
  const packages = root
    ? { ...lockfile.packages, '': { ...root, version: undefined } }
    : lockfile.packages;
  return { ...lockfile, version: undefined, packages };
}
