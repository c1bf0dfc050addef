import { posix } from 'node:path';
import { shellWords } from '../../text/shell.ts';
import type { Dependencies } from '../dependencies.ts';
import type { InstallWishes } from '../ecosystem.ts';
import { ANSWERS, askBackend, needsBackend } from './backend.ts';
import { isLockedByUv, isUvWorkspace, locksOtherFolders, readLockedVersions } from './locks.ts';
import { projectFile, readPyProject } from './pyproject.ts';
import { listReadsSource, readList } from './requirement-lists.ts';
import {
  findLoadedRequirements,
  findRequirements,
  type Requirements,
  requirementsInSetupCfg,
  TEST_GROUP,
} from './requirements.ts';
import { readTestEnvironment } from './test-environments.ts';

/** Gives the tests the project's metadata, entry points, generated files and compiled modules.
 * Without --use-pep517, pip may run "setup.py develop", which asks the network for setuptools. */
const BUILD =
  'python3 -m pip install --quiet --no-deps --no-build-isolation --use-pep517 --editable .';

/** pip cannot go by a date. uv is kept out of the layer, is given pip's index, and serves older Pythons than its package says. */
const GET_UV = `pip install --quiet --ignore-requires-python --target "$TMPDIR/uv" uv || exit
index=\${PIP_INDEX_URL:-$(pip config get global.index-url 2>/dev/null)}`;
const UV_PIP = `"$TMPDIR/uv/bin/uv" pip install \${index:+--index-url "$index"}`;

const LOCKED = '"$TMPDIR/locked.txt"';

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

export function installCommand(tree: Dependencies, wishes: InstallWishes): string {
  const { loaded, packagesBefore, runner = 'pytest' } = wishes;
  const forRunner = runner === 'pytest' ? ['pytest'] : [];
  const forBuild = wishes.build?.includes('--no-build-isolation') ? buildRequirements(tree) : [];
  if (isLockedByUv(tree) && !loaded)
    return andInstall(syncCommand(tree), [...forRunner, ...forBuild]);

  const requirements = loaded ? findLoadedRequirements(tree, loaded) : findRequirements(tree);
  const installer = installerFor(packagesBefore);
  const tools = packagesBefore ? forRunner : [...forRunner, ...forBuild];
  const answers = needsBackend(tree)
    ? [ANSWERS.runtime, ...(forBuild[0] ? [ANSWERS.build] : [])]
    : [];
  const command = [
    ...(packagesBefore ? [GET_UV] : []),
    ...defineAdd(installer, readLockedVersions(tree)),
    addCommand(tree, requirements, tools, answers),
  ].join('\n');
  if (!packagesBefore) return command;
  const forPytest = forRunner[0] ? USABLE_PYTEST : [];
  return andInstall(command, [
    ...forPytest,
    ...forBuild,
    ...keepPkgResources(forBuild, packagesBefore),
  ]);
}

/** Asks the build backend what `installCommand` is to install, if no declarative file says. */
export function requirementsQuestion(
  tree: Dependencies,
  { loaded, packagesBefore }: InstallWishes,
): string | undefined {
  if (!needsBackend(tree) || (isLockedByUv(tree) && !loaded)) return undefined;
  const { extras, otherwise } = findRequirements(tree);
  const root = posix.relative(tree.cwd, '.');
  const ask = askBackend(tree, {
    installer: installerFor(packagesBefore),
    root,
    extras,
    otherwise,
  });
  // Installing only what is loaded is the last resort, also for a setup.py that does not run.
  return [...(packagesBefore ? [GET_UV] : []), loaded ? `${ask} || true` : ask].join('\n');
}

function installerFor(packagesBefore: string | undefined): string {
  if (!packagesBefore) return 'pip install';
  return `${UV_PIP} ${shellWords(buildToolFlags(packagesBefore))}`.trim();
}

/** Whether an install reads more than the dependency files. `command` is undefined for the default. */
export function needsSource(tree: Dependencies, command: string | undefined): boolean {
  const readsSource = (path: string): boolean => listReadsSource(tree, path);
  if (command) return (command.match(/(?<= -r +)[^\s)]+/g) ?? []).some(readsSource);
  const { runtime, tests } = findRequirements(tree);
  const lists = [...runtime.lists, ...tests.lists];
  const syncsSource = isLockedByUv(tree) && needsBackend(tree);
  return locksOtherFolders(tree) || syncsSource || lists.some(readsSource);
}

function andInstall(command: string, packages: string[]): string {
  return packages.length > 0 ? `${command} && pip install ${shellWords(packages)}` : command;
}

/** The members of a workspace import each other, so they are installed, as links to their folders. */
function syncCommand(tree: Dependencies): string {
  const own = locksOtherFolders(tree) ? [] : ['--no-install-workspace'];
  return `uv sync ${shellWords(['--frozen', '--inexact', ...own, ...selectionOf(tree)])}`;
}

/** Defines `add`, which installs the locked versions if they work with this Python, or else others. */
function defineAdd(installer: string, locked: string[]): string[] {
  if (locked.length === 0) return [`add() { ${installer} "$@"; }`];
  return [
    `printf '%s\\n' ${shellWords(locked)} > ${LOCKED}`,
    `add() { ${installer} -c ${LOCKED} "$@" || ${installer} "$@"; }`,
  ];
}

/**
 * Installs all at once. If that fails, what only the tests require is installed one by one, so that
 * a lint tool or another database's driver that cannot be built is left out.
 */
function addCommand(
  tree: Dependencies,
  { runtime, tests }: Requirements,
  tools: string[],
  answers: string[],
): string {
  const wordsOf = ({ named, lists }: Requirements['tests']): string =>
    shellWords([...named, ...lists.flatMap((path) => ['-r', path])]);
  const add = (...parts: string[]): string =>
    parts.some(Boolean) ? ['add', ...parts.filter(Boolean)].join(' ') : 'true';
  const needed = [shellWords(tools), wordsOf(runtime), ...answers.map((path) => `-r ${path}`)];
  const optional = [wordsOf(tests), answers[0] ? `-r ${ANSWERS.tests}` : ''];
  if (!optional.some(Boolean)) return add(...needed);
  const each = [...tests.named, ...tests.lists.flatMap((path) => readList(tree, path))];
  const print = `printf '%s\\n' ${shellWords(each)}${answers[0] ? ` | cat - ${ANSWERS.tests}` : ''}`;
  const loop = 'while read -r one; do [ -z "$one" ] || add "$one" </dev/null || true; done';
  return `add_each() { ${print} | ${loop}; }
${add(...needed, ...optional)} || { ${add(...needed)} && add_each; }`;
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
    ...requirementsInSetupCfg(tree, 'options', 'setup_requires'),
    ...(uses(/^setuptools/) ? ['wheel'] : []),
    ...(uses(/^(hatchling|pdm)/) ? ['editables'] : []),
  ];
}

/** uv's flags for the extras and groups that the tests may need, and that go together. */
export function selectionOf(tree: Dependencies): string[] {
  const { project, tool, 'dependency-groups': declared = {} } = readPyProject(tree);
  const setup = readTestEnvironment(tree);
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
  const isWorkspace = tool?.uv?.workspace !== undefined || isUvWorkspace(tree);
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
