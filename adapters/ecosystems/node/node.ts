import { join, posix } from 'node:path';
import { anyOf } from '../../text/regexp.ts';
import { managerFolder } from '../../toolchains/versions.ts';
import { defineEcosystem } from '../ecosystem.ts';
import { detectNode, optionalBuild } from './detect.ts';
import { LOADS_PACKAGES, packageNamesIn, trimPackages } from './loaded.ts';
import {
  LIFECYCLE_SCRIPTS,
  LOCAL_VERSION,
  ownBuildSteps,
  SKIP_CLEAN_INSTALL,
} from './own-packages.ts';
import {
  findMembers,
  isEntryPoint,
  nearestPackage,
  type PackageJson,
  packagesOf,
  readPackage,
} from './package-json.ts';
import { installCommand, isLocked, provideManager } from './package-manager.ts';
import { followCall, testScripts } from './scripts.ts';
import { NODE_SETTINGS } from './settings.ts';
import { javascriptSyntax } from './syntax.ts';

const DECLARING_FIELD =
  /[dD]ependencies|^(name|private|overrides|resolutions|workspaces|packageManager|pnpm|allowScripts)$/;
const MISSING_ADDON =
  /Could not locate the bindings file|Cannot find module '.*(\.node|build\/Release\/.*)'|No native build was found/;
const DEPENDENCY_FILES = anyOf(
  /package(-lock)?\.json|npm-shrinkwrap\.json|\.npmrc/,
  /pnpm-(lock|workspace)\.yaml|\.pnpmfile\.cjs|patches\/.*\.patch/,
  /yarn\.lock|\.yarnrc(\.yml)?|\.yarn\/(releases|plugins)\/.*/,
);

export const node = defineEcosystem({
  name: 'node',
  languages: javascriptSyntax.languages,
  image: ({ node = '22' }) => `node:${node}`,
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
  versioned: {
    name: 'node',
    title: 'Node',
    program: 'node',
    seriesLength: 1,
    oldest: '12',
    condaName: 'nodejs',
    pinFiles: ['.nvmrc', '.node-version'],
    folders: () => [
      join(managerFolder('NVM_DIR', '.nvm'), 'versions/node'),
      join(managerFolder('ASDF_DATA_DIR', '.asdf'), 'installs/nodejs'),
    ],
    // Node 14 was of 2020, and each year has one long-lived release.
    seriesAt: (date) => String(14 + 2 * (date.getUTCFullYear() - 2020)),
    namedIn(tree) {
      const range = nearestPackage(tree)?.engines?.node;
      return { range: typeof range === 'string' ? range : undefined, tested: [] };
    },
  },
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
  testTitles: [/\b(?:test|it)(?:\.\w+)*\(\s*(["'`])(.+?)\1\s*,/g],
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
  packagesFolders: ['node_modules'],
  generated: /^node_modules$/i,
  marker: /^package\.json$/,
  dependencyFile: new RegExp(`(^|/)(${DEPENDENCY_FILES.source})$`),
  setupFile: /(^|\/)(vitest|jest)\.(config|workspace|projects)\.\w+$/,
  configuration: [
    '**/{package.json,package-lock.json,npm-shrinkwrap.json,pnpm-*.yaml,yarn.lock}',
    '**/{.babelrc*,.swcrc,tsconfig*.json}',
    '**/{vite,babel}*.{config,setup,workspace,projects}.*',
  ],
  toolFiles: [
    '**/{node_modules,.yarn}/**',
    '**/.{npmrc,yarnrc,pnpmfile,pnp}*',
    '**/node.config.json',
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

  defaultInstall(dependencies, wishes) {
    const packages = packagesOf(dependencies);
    const declaresAny = packages.some(
      ({ json }) => json.dependencies || json.devDependencies || json.workspaces,
    );
    return declaresAny ? installCommand(dependencies, wishes) : undefined;
  },

  dating: { variable: 'npm_config_before', readBy: /\bnpm\b/, isLocked },
  loading: { file: LOADS_PACKAGES, namesIn: packageNamesIn, trim: trimPackages },

  needsSource(dependencies, command) {
    const runsScripts = command !== undefined && !command.includes('--ignore-scripts');
    const packages = packagesOf(dependencies);
    const hasMembers =
      packages.some(({ json }) => json.workspaces) || dependencies.files.has('pnpm-workspace.yaml');
    return packages.some(({ path, json }) => {
      const versions = Object.values({ ...json.dependencies, ...json.devDependencies });
      if (versions.some((version) => LOCAL_VERSION.test(version))) return true;
      if (hasMembers && json.bin && path !== 'package.json') return true;
      return runsScripts && LIFECYCLE_SCRIPTS.some((script) => json.scripts?.[script]);
    });
  },

  ownBuildSteps,
  offlinePreludes: [SKIP_CLEAN_INSTALL],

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

  testScripts,
  followCall,
  programFolders: ['node_modules/.bin'],
  detect: detectNode,
  optionalBuild,

  // From npm 12 on, no install script runs unless package.json allows it, which old commits cannot.
  remedy: (log) =>
    MISSING_ADDON.test(log) ? { npm_config_dangerously_allow_all_scripts: 'true' } : undefined,
});

/** A lockfile's root version changes at each release, while no dependency does. */
function withoutOwnVersion(lockfile: PackageJson): PackageJson {
  const root = lockfile.packages?.[''];
  const packages = root
    ? { ...lockfile.packages, '': { ...root, version: undefined } }
    : lockfile.packages;
  return { ...lockfile, version: undefined, packages };
}
