import { posix } from 'node:path';
import { shellWords } from '../../shell.ts';
import {
  type Dependencies,
  type Ecosystem,
  findUp,
  membersAmong,
  nearestFolder,
  runIn,
} from '../ecosystem.ts';
import { only, readToml, rewriteToml, withFixedVersion } from '../toml.ts';
import { relocateVirtualenvs } from './relocate.ts';
import { PYTHON_SETTINGS } from './settings.ts';
import { pythonSyntax } from './syntax.ts';

type Groups = Record<string, unknown[]>;

interface PyProject {
  project?: { name?: string; dependencies?: string[]; 'optional-dependencies'?: Groups };
  'dependency-groups'?: Groups;
  tool?: {
    uv?: { workspace?: { members?: string[]; exclude?: string[] } };
    poetry?: {
      dependencies?: object;
      'dev-dependencies'?: object;
      group?: Record<string, { dependencies?: object }>;
    };
  };
}

const TEST_GROUP = /^tests?(ing)?$/;
const TEST_REQUIREMENTS = /^(requirements([-_/]tests?(ing)?)?|tests?[-_/]requirements)\.txt$/;
const OWN_PROJECT_LINE = /^(-e +|--editable[ =]+)?(file:)?\.{1,2}\/?(\[.*\])?\s*$/gm;
const SETUP_LISTS =
  /(?:install_requires|tests_require|["']tests?(?:ing)?["'])\s*[=:]\s*\[((?:"[^"]*"|'[^']*'|[^\]"'])*)\]/g;

export const python: Ecosystem = {
  name: 'python',
  toolchain: [
    {
      name: 'python3',
      version: ['--version'],
      home: ['-c', 'import sys; print(sys.base_prefix)'],
      parts: ['bin', 'lib', 'lib64', 'include'],
    },
  ],
  etc: ['python*'],
  registry: {
    variables: /^(PIP_|UV_(INDEX|DEFAULT_INDEX|EXTRA_INDEX|NATIVE_TLS))/,
    homeFiles: ['.config/pip/pip.conf', '.pip/pip.conf', '.config/uv/uv.toml'],
    systemFiles: ['/etc/pip.conf'],
    caches: (folder) => ({ PIP_CACHE_DIR: `${folder}/pip`, UV_CACHE_DIR: `${folder}/uv` }),
  },
  tests: ['**/{test,tests,test_*,*_test,*_tests,conftest}.py', '**/*.ambr'],
  testTitle: /\bdef ((?:Test|test_)\w+)/g,
  syntax: pythonSyntax,
  testSettings: ['**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml}'],
  settingsFiles: PYTHON_SETTINGS,
  isEntryPoint: (_, path) => path.endsWith('__main__.py'),
  findMembers,
  packagesFolder: 'site-packages',
  generated: /^(__pycache__|\.pytest_cache|\.venv|.+\.egg-info)$/i,
  marker: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|pytest\.ini|tox\.ini)$/,
  dependencyFile:
    /(^|\/)(pyproject\.toml|uv\.(lock|toml)|setup\.(py|cfg)|[^/]*(requirements|constraints)[^/]*(\/[^/]+)?\.txt)$/,
  configuration: [
    '**/{pyproject.toml,setup.py,setup.cfg,tox.ini}',
    '**/{uv.lock,poetry.lock,requirements*.txt,pip.conf,sitecustomize.py,usercustomize.py,*.pth}',
    '**/*.{dist-info,egg-info}/**',
    '{,src/}{pytest,_pytest,pluggy,unittest}{,.py}',
  ],
  plainInstall:
    /^(((python3? -m|uv) )?pip3? install( +(-r +\S+|-[qU]|--[\w-]+|["']?\w[\w.<>=!~,[\]-]*["']?))+)$/,

  declared(path, text) {
    const name = posix.basename(path);
    if (name === 'pyproject.toml') return rewriteToml(text, declaredByPyProject);
    if (name === 'uv.lock')
      return withFixedVersion(text, (entry) => /^source = \{ (editable|virtual) /m.test(entry));
    if (name.startsWith('setup.')) return setupRequirements(text).join('\n');
    return text.replace(OWN_PROJECT_LINE, '');
  },

  defaultInstall(dependencies) {
    if (findUp(dependencies, ['uv.lock'])) {
      return 'uv sync --frozen --inexact --no-install-workspace --all-extras --all-groups && pip install pytest';
    }
    const { files, cwd } = dependencies;
    const paths = [...files.keys()].map((path) => posix.relative(cwd, path));
    const lists = paths
      .filter((path) => TEST_REQUIREMENTS.test(path))
      .flatMap((path) => ['-r', path]);
    return `pip install ${shellWords(['pytest', ...requirementsOf(dependencies), ...lists])}`;
  },

  prelude(_, command) {
    if (!/(^|[\s;&(])(pip3?|uv|poetry) /.test(command)) return undefined;
    // setuptools bundles other libraries, and one of them may be a later release of the project.
    const venv =
      'python3 -m venv "$BAKEOFF_DEPS/venv" && hash -r && pip uninstall --quiet --yes setuptools';
    const manager = command.match(/\b(uv|poetry) /)?.[1];
    return manager ? `${venv} && pip install --quiet ${manager}` : venv;
  },

  environment: ({ deps, online }) => ({
    bins: [`${deps}/venv/bin`],
    env: {
      VIRTUAL_ENV: `${deps}/venv`,
      PYTHONHASHSEED: '0',
      PIP_DISABLE_PIP_VERSION_CHECK: '1',
      PIP_NO_INDEX: String(!online),
      UV_PROJECT_ENVIRONMENT: `${deps}/venv`,
      UV_PYTHON_DOWNLOADS: 'never',
      UV_LINK_MODE: 'copy',
      ...(online ? {} : { UV_NO_SYNC: '1', UV_OFFLINE: '1' }),
    },
  }),

  relocate: relocateVirtualenvs,

  detect(tree, file) {
    if (!file.endsWith('.py')) return undefined;
    return runIn(nearestFolder(tree, file, ['pyproject.toml', 'setup.py', 'setup.cfg']), 'pytest');
  },
};

function declaredByPyProject(content: PyProject): object {
  const project = {
    ...only(content.project, /^name$|dependencies$|^requires-python$/),
    version: '0.0.0',
  };
  const poetry = only(content.tool?.poetry, /dependencies$|^group$/);
  const tool = { ...only(content.tool, /^uv$/), poetry };
  return { ...only(content, /^dependency-groups$/), ...(content.project && { project }), tool };
}

/** What the project and its tests require, but never the project itself. */
function requirementsOf({ files, cwd }: Dependencies): string[] {
  const text = (name: string): string => files.get(posix.join(cwd, name)) ?? '';
  const content = readToml<PyProject>(text('pyproject.toml')) ?? {};
  const groups = { ...content.project?.['optional-dependencies'], ...content['dependency-groups'] };
  const forTests = Object.values(only(groups, TEST_GROUP)).flat();
  const poetry = content.tool?.poetry;
  const byPoetry = [
    poetry?.dependencies,
    poetry?.['dev-dependencies'],
    poetry?.group?.test?.dependencies,
  ];
  const all = [
    ...(content.project?.dependencies ?? []),
    ...(forTests.length > 0 ? forTests : (groups.dev ?? [])),
    ...byPoetry.flatMap((table) => Object.keys(table ?? {})),
    ...setupRequirements(`${text('setup.py')}\n${text('setup.cfg')}`),
  ];
  const isOther = (one: string): boolean =>
    one !== 'python' && !one.startsWith(`${content.project?.name}[`);
  return [...new Set(all.filter((one) => typeof one === 'string').filter(isOther))].sort();
}

/** The lists that setup.py and setup.cfg spell out. Running setup.py would take the source. */
function setupRequirements(text: string): string[] {
  const inLists = [...text.matchAll(SETUP_LISTS)].flatMap(([, list = '']) => [
    ...list.matchAll(/(["'])(.+?)\1/g),
  ]);
  const inSections = [
    ...text.matchAll(/^(?:install_requires|tests?(?:ing)?) *=\n((?:[ \t]+\S.*\n?)+)/gm),
  ];
  const lines = inSections.flatMap(([, block = '']) => block.trim().split(/\s*\n\s*/));
  return [...inLists.map(([, , requirement = '']) => requirement), ...lines].filter((one) =>
    /^\w/.test(one),
  );
}

/** The projects of a uv workspace. */
async function findMembers({ files }: Dependencies): Promise<string[]> {
  const projects = [...files.keys()].filter((path) => posix.basename(path) === 'pyproject.toml');
  const folders = projects.map((path) => posix.dirname(path));
  return projects.flatMap((path) => {
    const { members, exclude = [] } =
      readToml<PyProject>(files.get(path))?.tool?.uv?.workspace ?? {};
    if (!members) return [];
    const root = posix.dirname(path);
    return [
      root,
      ...membersAmong(folders, root, [...members, ...exclude.map((glob) => `!${glob}`)]),
    ];
  });
}
