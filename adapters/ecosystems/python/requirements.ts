import { posix } from 'node:path';
import type { Dependencies } from '../dependencies.ts';
import {
  readPipfile,
  readPyProject,
  readSetupCfg,
  requirementsOfGroup,
  requirementsOfPoetry,
} from './pyproject.ts';
import { readList } from './requirement-lists.ts';
import { REQUIREMENT, readTestEnvironment } from './test-environments.ts';

/** What to install, but never the project itself. `lists` are requirements files. */
interface Packages {
  named: string[];
  lists: string[];
}

/** What a project's declarative files say that it requires. */
export interface Requirements {
  runtime: Packages;
  /** These may hold tools that no test needs. */
  tests: Packages;
  /** The extras for the tests, and those to take if these are empty. */
  extras: string[];
  otherwise: string[];
}

const TEST_GROUPS = ['test', 'tests', 'testing'];
const DEV_GROUPS = ['dev', 'develop', 'development'];
export const TEST_GROUP = new RegExp(`^(${TEST_GROUPS.join('|')})$`);
const TEST_LIST = /^(requirements[-_/.]tests?(ing)?|tests?[-_/]requirements)\.txt$/;
const DEV_LIST = /^(requirements[-_/.](dev(elop(ment)?)?|local)|dev[-_]requirements)\.txt$/;
const RUNTIME_LIST = /^requirements(\/(base|common|main|requirements))?\.txt$/;

/** Where a package is imported under a name that its own does not give away. */
const IMPORTED_AS: Record<string, string> = {
  attrs: 'attr',
  beautifulsoup4: 'bs4',
  pillow: 'pil',
  scikit_learn: 'sklearn',
  protobuf: 'google',
};

/** A project's dev requirements count if none are for tests. */
export function findRequirements(tree: Dependencies): Requirements {
  const declared = readTestEnvironment(tree);
  const extras = [...TEST_GROUPS, ...declared.extras];
  const ofTests = {
    named: [...requirementsOfAll(tree, [...extras, ...declared.groups]), ...declared.requirements],
    lists: [...listsMatching(tree, TEST_LIST), ...declared.lists],
  };
  const hasOwn = ofTests.named.length + ofTests.lists.length > 0;
  const more = hasOwn
    ? ofTests
    : { named: requirementsOfAll(tree, DEV_GROUPS), lists: listsMatching(tree, DEV_LIST) };
  const poetry = readPyProject(tree).tool?.poetry;
  // Poetry and Pipenv keep the tests' requirements with those for development.
  const tables = [
    poetry?.['dev-dependencies'],
    poetry?.group?.dev?.dependencies,
    readPipfile(tree)['dev-packages'],
  ];
  const named = [...more.named, ...tables.flatMap(requirementsOfPoetry)];
  return {
    runtime: { named: sorted(runtimeRequirements(tree)), lists: listsMatching(tree, RUNTIME_LIST) },
    tests: { named: sorted(named), lists: [...new Set(more.lists)] },
    extras,
    otherwise: hasOwn ? [] : DEV_GROUPS,
  };
}

function sorted(requirements: string[]): string[] {
  return [...new Set(requirements)].sort();
}

/** The project's own requirements, and of all others that it declares anywhere, the loaded ones. */
export function findLoadedRequirements(tree: Dependencies, loaded: Set<string>): Requirements {
  const usual = findRequirements(tree);
  const lists = [...usual.runtime.lists, ...usual.tests.lists];
  const forTests = [...usual.tests.named, ...lists.flatMap((path) => readList(tree, path))];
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
  const named = sorted(wanted.filter((one) => isFirst(one) || one.includes(';')));
  return { ...usual, runtime: { named, lists: [] }, tests: { named: [], lists: [] } };
}

export function nameOf(requirement: string): string {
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
    ...requirementsOfPoetry(readPipfile(tree).packages),
    ...requirementsInSetupCfg(tree, 'options', 'install_requires'),
  ];
}

/** The names of the extras and groups. */
function listGroups(tree: Dependencies): string[] {
  const content = readPyProject(tree);
  const tables = [
    content.project?.['optional-dependencies'],
    content['dependency-groups'],
    content.tool?.poetry?.group,
    content.tool?.pdm?.['dev-dependencies'],
    readSetupCfg(tree)['options.extras_require'],
  ];
  return [...new Set([...tables.flatMap((table) => Object.keys(table ?? {})), 'tests', 'dev'])];
}

/** A requirement of the project itself, such as "own[cli]", stands for its extras. */
export function requirementsOfAll(tree: Dependencies, groups: string[]): string[] {
  const own = readPyProject(tree).project?.name ?? readSetupCfg(tree).metadata?.name?.[0] ?? '';
  const names = new Set(groups.filter((name) => /^[\w-]+$/.test(name)));
  const found: string[] = [];
  for (const name of names) {
    for (const one of requirementsNamed(tree, name)) {
      if (nameOf(one) !== nameOf(own)) found.push(one);
      else for (const extra of one.match(/\[(.*)\]/)?.[1]?.match(/[\w-]+/g) ?? []) names.add(extra);
    }
  }
  return found;
}

function requirementsNamed(tree: Dependencies, name: string): string[] {
  const content = readPyProject(tree);
  const { poetry, pdm, uv } = content.tool ?? {};
  return [
    ...(content.project?.['optional-dependencies']?.[name] ?? []),
    ...requirementsOfGroup(content, name),
    ...requirementsOfPoetry(poetry?.group?.[name]?.dependencies),
    ...(pdm?.['dev-dependencies']?.[name] ?? []).filter((one) => REQUIREMENT.test(one)),
    ...((name === 'dev' && uv?.['dev-dependencies']) || []),
    ...requirementsInSetupCfg(tree, 'options.extras_require', name),
    ...(name === 'tests' ? requirementsInSetupCfg(tree, 'options', 'tests_require') : []),
  ];
}

/** A value that names a file, or another value, is left to the build backend. */
export function requirementsInSetupCfg(tree: Dependencies, section: string, key: string): string[] {
  return (readSetupCfg(tree)[section]?.[key] ?? []).filter((line) => REQUIREMENT.test(line));
}

/** A folder that declares nothing, such as that of a manage.py, goes by the lists above it. */
function listsMatching(tree: Dependencies, pattern: RegExp): string[] {
  const paths = [...tree.files.keys()].map((path) => posix.relative(tree.cwd, path));
  const own = paths.filter((path) => !path.startsWith('../'));
  if (own.length > 0 || tree.cwd === '.') return own.filter((path) => pattern.test(path));
  const above = listsMatching({ ...tree, cwd: posix.dirname(tree.cwd) }, pattern);
  return above.map((path) => `../${path}`);
}
