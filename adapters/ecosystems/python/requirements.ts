import { posix } from 'node:path';
import type { Dependencies } from '../dependencies.ts';
import {
  type PyProject,
  projectFile,
  readPyProject,
  requirementsOfGroup,
  requirementsOfPoetry,
} from './pyproject.ts';
import { iniLines, readTestSetup } from './test-setup.ts';

/** What to install, but never the project itself. `lists` are requirements files. */
export interface Requirements {
  named: string[];
  lists: string[];
}

export const TEST_GROUP = /^tests?(ing)?$/;
const DEV_GROUP = /^dev(elop(ment)?)?$/;
const TEST_LIST = /^(requirements[-_/]tests?(ing)?|tests?[-_/]requirements)\.txt$/;
const DEV_LIST = /^(requirements[-_/]dev|dev[-_]requirements)\.txt$/;
const RUNTIME_LIST = 'requirements.txt';

/** Where a package is imported under a name that its own does not give away. */
const IMPORTED_AS: Record<string, string> = {
  attrs: 'attr',
  beautifulsoup4: 'bs4',
  pillow: 'pil',
  scikit_learn: 'sklearn',
  protobuf: 'google',
};

/** What the project and its tests require. Its dev requirements count if none are for tests. */
export function findRequirements(tree: Dependencies): Requirements {
  const setup = readTestSetup(tree);
  const groups = listGroups(tree);
  const testGroups = [
    ...groups.filter((name) => TEST_GROUP.test(name)),
    ...setup.extras,
    ...setup.groups,
  ];
  const ofTests = {
    named: [...requirementsOfAll(tree, testGroups), ...setup.requirements],
    lists: [...listsMatching(tree, TEST_LIST), ...setup.lists],
  };
  const forDevelopment = {
    named: requirementsOfAll(
      tree,
      groups.filter((name) => DEV_GROUP.test(name)),
    ),
    lists: listsMatching(tree, DEV_LIST),
  };
  const more = ofTests.named.length + ofTests.lists.length > 0 ? ofTests : forDevelopment;
  const poetry = readPyProject(tree).tool?.poetry;
  // Poetry installs its dev group by default, so tests may rest on that too.
  const ofPoetry = [poetry?.['dev-dependencies'], poetry?.group?.dev?.dependencies];
  const named = [
    ...runtimeRequirements(tree),
    ...more.named,
    ...ofPoetry.flatMap(requirementsOfPoetry),
  ];
  const runtimeLists = projectFile(tree, RUNTIME_LIST) ? [RUNTIME_LIST] : [];
  return {
    named: [...new Set(named)].sort(),
    lists: [...new Set([...runtimeLists, ...more.lists])],
  };
}

/** The project's own requirements, and of all others that it declares anywhere, the loaded ones. */
export function findLoadedRequirements(tree: Dependencies, loaded: Set<string>): Requirements {
  const usual = findRequirements(tree);
  const forTests = [...usual.named, ...usual.lists.flatMap((path) => readList(tree, path))];
  const others = [
    ...requirementsOfAll(tree, listGroups(tree)),
    ...listsMatching(tree, /\.txt$/).flatMap((path) => readList(tree, path)),
  ];
  const imports = new Set([...loaded].map((name) => name.toLowerCase()));
  const isLoaded = (one: string): boolean => importNamesOf(one).some((name) => imports.has(name));
  const wanted = [
    ...runtimeRequirements(tree),
    ...forTests.filter((one) => isLoaded(one) || nameOf(one).startsWith('pytest')),
    ...others.filter(isLoaded),
  ];
  const isFirst = (one: string): boolean =>
    wanted.find((other) => nameOf(other) === nameOf(one)) === one;
  return {
    named: [...new Set(wanted.filter((one) => isFirst(one) || one.includes(';')))].sort(),
    lists: [],
  };
}

function nameOf(requirement: string): string {
  return (requirement.match(/^[\w.-]+/)?.[0] ?? '').toLowerCase().replace(/[.-]/g, '_');
}

function importNamesOf(requirement: string): string[] {
  const name = nameOf(requirement);
  return [name, name.replace(/^(python_|py)|_python$/, ''), IMPORTED_AS[name] ?? name];
}

function runtimeRequirements(tree: Dependencies): string[] {
  const { project, tool } = readPyProject(tree);
  return [
    ...(project?.dependencies ?? []),
    ...requirementsOfPoetry(tool?.poetry?.dependencies),
    ...setupRequirements(setupText(tree), 'install_requires'),
  ];
}

/** The names of the extras and groups, and the usual ones, which setup.py may have. */
function listGroups(tree: Dependencies): string[] {
  const content = readPyProject(tree);
  const tables = [
    content.project?.['optional-dependencies'],
    content['dependency-groups'],
    content.tool?.poetry?.group,
  ];
  const usual = ['test', 'tests', 'testing', 'dev'];
  return [...new Set([...tables.flatMap((table) => Object.keys(table ?? {})), ...usual])];
}

/** A requirement of the project itself, such as "own[cli]", stands for its extras. */
function requirementsOfAll(tree: Dependencies, groups: string[]): string[] {
  const content = readPyProject(tree);
  const names = new Set(groups.filter((name) => /^[\w-]+$/.test(name)));
  const found: string[] = [];
  for (const name of names) {
    const inSetup = setupRequirements(
      setupText(tree),
      name === 'tests' ? '(?:tests|tests_require)' : name,
    );
    for (const one of [...requirementsNamed(content, name), ...inSetup]) {
      if (nameOf(one) !== nameOf(content.project?.name ?? '')) found.push(one);
      else for (const extra of one.match(/\[(.*)\]/)?.[1]?.match(/[\w-]+/g) ?? []) names.add(extra);
    }
  }
  return found;
}

function requirementsNamed(content: PyProject, name: string): string[] {
  return [
    ...(content.project?.['optional-dependencies']?.[name] ?? []),
    ...requirementsOfGroup(content, name),
    ...requirementsOfPoetry(content.tool?.poetry?.group?.[name]?.dependencies),
    ...((name === 'dev' && content.tool?.uv?.['dev-dependencies']) || []),
  ];
}

function listsMatching({ files, cwd }: Dependencies, pattern: RegExp): string[] {
  const paths = [...files.keys()].map((path) => posix.relative(cwd, path));
  return paths.filter((path) => pattern.test(path) && !path.startsWith('../'));
}

/** The requirements in a file, and in those that it includes. */
function readList(tree: Dependencies, first: string): string[] {
  const paths = new Set([first]);
  const requirements: string[] = [];
  for (const path of paths) {
    const text = projectFile(tree, path);
    for (const [, other = ''] of text.matchAll(/^-r *(\S+)/gm))
      paths.add(posix.join(path, '..', other));
    requirements.push(...(text.match(/^\w[^#\\\n]*/gm) ?? []).map((line) => line.trim()));
  }
  return requirements;
}

export function setupText(tree: Dependencies): string {
  return `${projectFile(tree, 'setup.py')}\n${projectFile(tree, 'setup.cfg')}`;
}

/** The list that setup.py or setup.cfg spells out under a key. Running setup.py would take the source. */
export function setupRequirements(text: string, key: string): string[] {
  const pattern = new RegExp(
    `(?:\\b${key} *=|["']${key}["'] *:)\\s*\\[((?:"[^"]*"|'[^']*'|[^\\]"'])*)\\]`,
    'g',
  );
  const lists = [...text.matchAll(pattern)].map(([, list = '']) => list);
  const inLists = [...lists.join().matchAll(/(["'])(.+?)\1/g)].map(([, , one = '']) => one);
  const options = text
    .split(/^(?=\[[\w.:]+\]\r?$)/m)
    .filter((section) => section.startsWith('[options'));
  return [...inLists, ...iniLines(options.join(''), key)].filter((one) => /^\w(?!ile:)/.test(one));
}
