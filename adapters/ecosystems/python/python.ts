import { join, posix } from 'node:path';
import { parentsOf } from '../../system/folders.ts';
import { managerFolder } from '../../toolchains/versions.ts';
import { type Dependencies, membersAmong, nearestFolder } from '../dependencies.ts';
import { runIn } from '../detected.ts';
import { defineEcosystem, type NamedVersions } from '../ecosystem.ts';
import { type Keys, type SettingsFile, settingsByKey } from '../settings.ts';
import { readToml, rewriteToml, TOML, withFixedVersion } from '../toml.ts';
import { mayRequire } from './backend.ts';
import { readIni } from './ini.ts';
import { installCommand, needsSource, optionalBuild, requirementsQuestion } from './install.ts';
import { isLockedByUv } from './locks.ts';
import { installFromCalls } from './observed-installs.ts';
import { findOwnInstalls } from './own-packages.ts';
import { declaredByPyProject, type PyProject, projectFile, readPyProject } from './pyproject.ts';
import { followCall, testScripts } from './scripts.ts';
import { pythonSyntax } from './syntax.ts';
import { relinkVirtualenv, relocateVirtualenvs } from './virtualenv.ts';

const IMPORTED_NAME = /(?:^[ \t]*(?:import|from) +|importorskip\(["'])(\w+)/gm;
const OWN_PROJECT_LINE = /^(-e +|--editable[ =]+)?(file:)?\.{1,2}\/?(\[.*\])?\s*$/gm;

const PYPROJECT_KEYS: Keys = {
  tool: { pytest: true, tox: true, coverage: true },
  project: { 'entry-points': { pytest11: true } },
};

const TEST_SECTION = /^\[(tool:)?pytest\]/;

const PYTHON_SETTINGS: SettingsFile[] = [
  { file: /(^|\/)pyproject\.toml$/, withSettingsOf: settingsByKey(TOML, PYPROJECT_KEYS) },
  { file: /(^|\/)(setup\.cfg|tox\.ini)$/, withSettingsOf: withTestSectionsOf },
];

export const python = defineEcosystem({
  name: 'python',
  languages: ['python'],
  image: ({ python = '3.12' }) => `python:${python}`,
  toolchain: [
    {
      name: 'python3',
      version: ['--version'],
      home: ['-c', 'import sys; print(sys.base_prefix)'],
      parts: ['bin', 'lib', 'lib64', 'include'],
    },
  ],
  versioned: {
    name: 'python',
    title: 'Python',
    program: 'python3',
    seriesLength: 2,
    oldest: '3.7',
    condaName: 'python',
    pinFiles: ['.python-version'],
    folders: () => [
      join(managerFolder('PYENV_ROOT', '.pyenv'), 'versions'),
      managerFolder('UV_PYTHON_INSTALL_DIR', '.local/share/uv/python'),
    ],
    // Python 3.8 was the newest for most of 2020, and each year has one release.
    seriesAt: (date) => `3.${8 + date.getUTCFullYear() - 2020}`,
    namedIn: findNamedVersions,
  },
  etc: ['python*'],
  registry: {
    variables: /^(PIP_|UV_(INDEX|DEFAULT_INDEX|EXTRA_INDEX|NATIVE_TLS))/,
    homeFiles: ['.config/pip/pip.conf', '.pip/pip.conf', '.config/uv/uv.toml'],
    systemFiles: ['/etc/pip.conf'],
    caches: (folder) => ({ PIP_CACHE_DIR: `${folder}/pip`, UV_CACHE_DIR: `${folder}/uv` }),
  },
  tests: [
    '**/{test,tests,test_*,conftest}.py',
    // A migration is source, even one named 0002_order_is_test.py.
    '**/!([0-9][0-9][0-9][0-9]_*)_{test,tests}.py',
    '**/*.ambr',
  ],
  testTitles: [/\bdef ((?:Test|test_)\w+)/g],
  syntax: pythonSyntax,
  testSettings: ['**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml}'],
  settingsFiles: PYTHON_SETTINGS,
  isEntryPoint: (_, path) => path.endsWith('__main__.py'),
  findMembers,
  packagesFolders: ['site-packages'],
  generated: /^(__pycache__|\.pytest_cache|\.venv|.+\.egg-info)$/i,
  marker: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|Pipfile|pytest\.ini|tox\.ini)$/,
  dependencyFile:
    /(^|\/)(pyproject\.toml|uv\.toml|(uv|poetry|pdm)\.lock|Pipfile(\.lock)?|setup\.(py|cfg)|[^/]*(requirements|constraints)[^/]*(\/[^/]+)?\.txt)$/,
  setupFile: /(^|\/)(tox\.ini|noxfile\.py|hatch\.toml)$/,
  configuration: [
    '**/{pyproject.toml,setup.py,setup.cfg,tox.ini}',
    '**/{uv.lock,poetry.lock,requirements*.txt,pip.conf}',
  ],
  toolFiles: [
    '**/{sitecustomize.py,usercustomize.py,*.pth}',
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
    if (name === 'setup.py') return mayRequire(text) ? text : '';
    if (name === 'setup.cfg') return '';
    return text.replace(OWN_PROJECT_LINE, '');
  },

  defaultInstall: installCommand,
  question: requirementsQuestion,
  needsSource,
  optionalBuild,
  findOwnInstalls,
  dating: { variable: 'UV_EXCLUDE_NEWER', readBy: /\buv\b/, isLocked: isLockedByUv },
  loading: {
    file: /^(?!(setup|noxfile|tasks)\.py$).*\.py$/,
    namesIn: (text) => [...text.matchAll(IMPORTED_NAME)].map(([, name = '']) => name),
  },

  prelude(_, command) {
    if (!/(^|[\s;&(])(pip3?|uv|poetry) /.test(command)) return undefined;
    // setuptools bundles other libraries, and one of them may be a later release of the project.
    const venv =
      'python3 -m venv "$BAKEOFF_DEPS/venv" && hash -r && pip uninstall --quiet --yes setuptools';
    const manager = command.match(/\b(uv|poetry) (?![&|])/)?.[1];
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
      // As pip does. A package compiled during the tests may warn, and warnings may be errors.
      UV_COMPILE_BYTECODE: '1',
      ...(online ? {} : { UV_NO_SYNC: '1', UV_OFFLINE: '1' }),
    },
  }),

  relocate: relocateVirtualenvs,
  relink: relinkVirtualenv,

  testScripts,
  followCall,
  installFromCalls,
  programFolders: ['.venv/bin', 'venv/bin'],

  detect: (tree, file, text) =>
    runIn(findDjangoFolder(tree, file, text), 'django') ??
    runIn(nearestFolder(tree, file, ['pyproject.toml', 'setup.py', 'setup.cfg']), 'pytest'),
});

/** The nearest folder above a test that has a manage.py, unless the project uses pytest. */
function findDjangoFolder(tree: Dependencies, file: string, text: string): string | undefined {
  const folder = ['.', ...parentsOf(file)].findLast((one) =>
    tree.paths.includes(posix.join(one, 'manage.py')),
  );
  if (folder === undefined) return undefined;
  const texts = [text, ...tree.files.values(), ...(tree.setupFiles?.values() ?? [])];
  const usesPytest =
    texts.some((one) => /\bpytest\b/.test(one)) ||
    tree.paths.some((path) => /(^|\/)(conftest\.py|\.?pytest\.(ini|toml))$/.test(path));
  return usesPytest ? undefined : folder;
}

function findNamedVersions(tree: Dependencies): NamedVersions {
  const { project, tool } = readPyProject(tree);
  const text = ['setup.py', 'setup.cfg', 'pyproject.toml']
    .map((name) => projectFile(tree, name))
    .join('\n');
  const inSetup = text.match(/python_requires *= *["']?([^"'\n]+)/)?.[1];
  const required = project?.['requires-python'] ?? tool?.poetry?.dependencies?.python ?? inSetup;
  const limits =
    typeof required === 'string' ? required.split(',').filter((one) => !one.includes('!=')) : [];
  const { tox } = readIni(projectFile(tree, 'tox.ini'));
  const environments = (tox?.envlist ?? tox?.env_list ?? []).join();
  const minors = [
    ...environments.matchAll(/(?:py|[{,])3\.?(\d+)/g),
    ...text.matchAll(/Python :: 3\.(\d+)/g),
  ];
  return {
    range: limits.join(' ').replaceAll('==', '=').replaceAll('~=', '^') || undefined,
    tested: minors.map(([, minor]) => `3.${minor}`),
  };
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

async function withTestSectionsOf(text: string, donor: string): Promise<string> {
  const [own, wanted] = [text, donor].map((one) =>
    sectionsOf(one)
      .filter((section) => TEST_SECTION.test(section))
      .join('')
      .trim(),
  );
  if (own === wanted) return text;
  const others = sectionsOf(text).filter((section) => !TEST_SECTION.test(section));
  return [others.join(''), wanted, ''].join('\n');
}

function sectionsOf(text: string): string[] {
  return text.split(/^(?=\[)/m);
}
