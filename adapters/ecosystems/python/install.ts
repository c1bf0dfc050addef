import { shellWords } from '../../text/shell.ts';
import { type Dependencies, findUp } from '../dependencies.ts';
import type { InstallWishes } from '../ecosystem.ts';
import { projectFile, readPyProject } from './pyproject.ts';
import {
  findLoadedRequirements,
  findRequirements,
  setupRequirements,
  setupText,
  TEST_GROUP,
} from './requirements.ts';
import { readTestSetup } from './test-setup.ts';

/** Gives the tests the project's metadata, entry points, generated files and compiled modules.
 * Without --use-pep517, pip may run "setup.py develop", which asks the network for setuptools. */
const BUILD =
  'python3 -m pip install --quiet --no-deps --no-build-isolation --use-pep517 --editable .';

/** pip cannot go by a date. uv is kept out of the layer, is given pip's index, and serves older Pythons than its package says. */
const UV_PIP = `pip install --quiet --ignore-requires-python --target "$TMPDIR/uv" uv || exit
index=\${PIP_INDEX_URL:-$(pip config get global.index-url 2>/dev/null)}
"$TMPDIR/uv/bin/uv" pip install \${index:+--index-url "$index"}`;

/** An older pytest does not run on that Python, or with our reporter. */
const USABLE_PYTEST = ['pytest>=4', 'pytest>=6.2.5; python_version >= "3.10"'];

/** An older setuptools cannot build for uv, and the next dropped what many setup.py files used. */
const OLDEST_BUILD_TOOLS = '2020-03-01';

/** The releases of setuptools that deprecated pkg_resources, warned every user, and dropped it. */
const PKG_RESOURCES_CHANGES = [
  { month: '2023-03', version: '67.5' },
  { month: '2025-05', version: '80.9' },
  { month: '2026-02', version: '82' },
];

export function isLocked(tree: Dependencies): boolean {
  return findUp(tree, ['uv.lock']) !== undefined;
}

export function installCommand(tree: Dependencies, wishes: InstallWishes): string {
  const { loaded, packagesBefore } = wishes;
  const forBuild = wishes.build?.includes('--no-build-isolation') ? buildRequirements(tree) : [];
  if (isLocked(tree) && !loaded) {
    const sync = shellWords([
      '--frozen',
      '--inexact',
      '--no-install-workspace',
      ...selectionOf(tree),
    ]);
    return `uv sync ${sync} && pip install ${shellWords(['pytest', ...forBuild])}`;
  }
  const { named, lists } = loaded ? findLoadedRequirements(tree, loaded) : findRequirements(tree);
  const wanted = ['pytest', ...named, ...lists.flatMap((path) => ['-r', path])];
  if (!packagesBefore) return `pip install ${shellWords([...wanted, ...forBuild])}`;
  const undated = [...USABLE_PYTEST, ...forBuild, ...keepPkgResources(forBuild, packagesBefore)];
  const dated = [...buildToolFlags(packagesBefore), ...wanted];
  return `${UV_PIP} ${shellWords(dated)} && pip install ${shellWords(undated)}`;
}

function buildToolFlags(packagesBefore: string): string[] {
  const tools = packagesBefore < OLDEST_BUILD_TOOLS ? ['setuptools', 'wheel'] : [];
  return tools.map((name) => `--exclude-newer-package=${name}=${OLDEST_BUILD_TOOLS}`);
}

/** Old code imports pkg_resources without declaring it, and may make an error of any warning. */
function keepPkgResources(forBuild: string[], packagesBefore: string): string[] {
  const hasSetuptools = forBuild.some((one) => one.startsWith('setuptools'));
  const next = PKG_RESOURCES_CHANGES.find(({ month }) => packagesBefore < month);
  return hasSetuptools && next ? [`setuptools<${next.version}`] : [];
}

export function optionalBuild(tree: Dependencies): string | undefined {
  const isPackage = readPyProject(tree)['build-system'] || projectFile(tree, 'setup.py');
  return isPackage ? BUILD : undefined;
}

/** A build has no network, so the install fetches what the backends would ask for. */
export function buildRequirements(tree: Dependencies): string[] {
  const declared = readPyProject(tree)['build-system']?.requires ?? ['setuptools'];
  const uses = (pattern: RegExp): boolean => declared.some((one) => pattern.test(one));
  return [
    ...declared,
    ...setupRequirements(setupText(tree), 'setup_requires'),
    ...(uses(/^setuptools/) ? ['wheel'] : []),
    ...(uses(/^(hatchling|pdm)/) ? ['editables'] : []),
  ];
}

/** uv's flags for the extras and groups that the tests may need, and that go together. */
function selectionOf(tree: Dependencies): string[] {
  const { project, tool, 'dependency-groups': declared = {} } = readPyProject(tree);
  const setup = readTestSetup(tree);
  const isForTests = (name: string): boolean =>
    TEST_GROUP.test(name) || setup.groups.includes(name) || setup.extras.includes(name);
  const groups = Object.keys(declared);
  const extras = Object.keys(project?.['optional-dependencies'] ?? {});
  const wanted = [
    ...groups.filter(isForTests).map((name) => `--group=${name}`),
    ...extras.filter(isForTests).map((name) => `--extra=${name}`),
    ...extras.map((name) => `--extra=${name}`),
    ...(groups.some(isForTests) ? [] : groups.map((name) => `--group=${name}`)),
  ];
  const conflicts = (tool?.uv?.conflicts ?? []).map((set) =>
    set.map(({ extra, group }) => (extra ? `--extra=${extra}` : `--group=${group}`)),
  );
  const chosen = withoutConflicts([...new Set(wanted)], conflicts);
  const excluded = conflicts
    .flat()
    .filter((flag) => flag.startsWith('--group') && !chosen.includes(flag));
  const isWorkspace = tool?.uv?.workspace !== undefined;
  return [
    ...chosen,
    ...excluded.map((flag) => flag.replace('--', '--no-')),
    ...(isWorkspace ? ['--all-packages'] : []),
  ];
}

/** Of each set of flags that exclude each other, the first stays. */
function withoutConflicts(flags: string[], conflicts: string[][]): string[] {
  const chosen: string[] = [];
  for (const flag of flags) {
    const rivals = conflicts.filter((set) => set.includes(flag)).flat();
    if (!chosen.some((other) => rivals.includes(other))) chosen.push(flag);
  }
  return chosen;
}
