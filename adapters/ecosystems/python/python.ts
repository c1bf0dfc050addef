import { join, posix } from 'node:path';
import { managerFolder } from '../../toolchains/versions.ts';
import {
  type Dependencies,
  defineEcosystem,
  membersAmong,
  type NamedVersions,
  nearestFolder,
  runIn,
} from '../ecosystem.ts';
import { readToml, rewriteToml, withFixedVersion } from '../toml.ts';
import { installCommand, isLocked, optionalBuild } from './install.ts';
import { findOwnInstalls } from './own-packages.ts';
import { declaredByPyProject, type PyProject, projectFile, readPyProject } from './pyproject.ts';
import { relocateVirtualenvs } from './relocate.ts';
import { setupText } from './requirements.ts';
import { PYTHON_SETTINGS } from './settings.ts';
import { pythonSyntax } from './syntax.ts';
import { iniLines } from './test-setup.ts';

const IMPORTED_NAME = /(?:^[ \t]*(?:import|from) +|importorskip\(["'])(\w+)/gm;
const OWN_PROJECT_LINE = /^(-e +|--editable[ =]+)?(file:)?\.{1,2}\/?(\[.*\])?\s*$/gm;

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
  tests: ['**/{test,tests,test_*,*_test,*_tests,conftest}.py', '**/*.ambr'],
  testTitles: [/\bdef ((?:Test|test_)\w+)/g],
  syntax: pythonSyntax,
  testSettings: ['**/{conftest.py,pytest.ini,.pytest.ini,pytest.toml,.pytest.toml}'],
  settingsFiles: PYTHON_SETTINGS,
  isEntryPoint: (_, path) => path.endsWith('__main__.py'),
  findMembers,
  packagesFolders: ['site-packages'],
  generated: /^(__pycache__|\.pytest_cache|\.venv|.+\.egg-info)$/i,
  marker: /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|pytest\.ini|tox\.ini)$/,
  dependencyFile:
    /(^|\/)(pyproject\.toml|uv\.(lock|toml)|setup\.(py|cfg)|[^/]*(requirements|constraints)[^/]*(\/[^/]+)?\.txt)$/,
  setupFile: /(^|\/)(tox\.ini|noxfile\.py)$/,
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
    if (name.startsWith('setup.')) return '';
    return text.replace(OWN_PROJECT_LINE, '');
  },

  defaultInstall: installCommand,
  optionalBuild,
  findOwnInstalls,
  dating: { variable: 'UV_EXCLUDE_NEWER', isLocked },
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

  detect: (tree, file) =>
    runIn(nearestFolder(tree, file, ['pyproject.toml', 'setup.py', 'setup.cfg']), 'pytest'),
});

function findNamedVersions(tree: Dependencies): NamedVersions {
  const { project, tool } = readPyProject(tree);
  const text = [setupText(tree), projectFile(tree, 'pyproject.toml')].join('\n');
  const inSetup = text.match(/python_requires *= *["']?([^"'\n]+)/)?.[1];
  const required = project?.['requires-python'] ?? tool?.poetry?.dependencies?.python ?? inSetup;
  const limits =
    typeof required === 'string' ? required.split(',').filter((one) => !one.includes('!=')) : [];
  const environments = iniLines(projectFile(tree, 'tox.ini'), 'env_?list').join();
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
