import type { Dependencies } from '../dependencies.ts';
import { readToml } from '../toml.ts';
import { readIni } from './ini.ts';
import { type HatchSettings, projectFile, readPyProject } from './pyproject.ts';

/** What a project declares for the environment in which tox or Hatch runs its tests. */
export interface TestEnvironment {
  requirements: string[];
  /** Requirements files. */
  lists: string[];
  extras: string[];
  groups: string[];
}

/** They set up or report on a test run, and take no part in it. */
export const SET_UP_TOOL =
  /^(pip|pipenv|pipx|setuptools|wheel|build|twine|uv|poetry|hatch|pdm|virtualenv|[tn]ox(-[\w-]+)?|codecov|coveralls)(?![\w.-])/;

/** A name with extras, versions and markers, and nothing that tox or Hatch would fill in. */
export const REQUIREMENT = /^[a-z0-9][\w.-]*(\[[\w, -]+\])? *([<>=!~;][^{}$]*)?$/i;

export function readTestEnvironment(tree: Dependencies): TestEnvironment {
  const [tox, hatch] = [readTox(tree), readHatch(tree)];
  const lines = [...tox.requirements, ...hatch.requirements];
  const lists = lines.flatMap((line) => line.match(/^-r *(?:\{tox\w+\}\/)?(\S+)$/)?.[1] ?? []);
  const ownExtras = lines.flatMap((line) => line.match(/^\.\/?\[(.+)\]$/)?.[1] ?? []);
  const names = (written: string[]): string[] => written.flatMap((line) => line.split(/, */));
  return {
    requirements: lines.filter((line) => REQUIREMENT.test(line) && !SET_UP_TOOL.test(line)),
    lists: lists.filter((path) => projectFile(tree, path) !== ''),
    extras: names([...tox.extras, ...hatch.extras, ...ownExtras]),
    groups: names([...tox.groups, ...hatch.groups]),
  };
}

function readTox(tree: Dependencies): Omit<TestEnvironment, 'lists'> {
  const { legacy_tox_ini: inline = '', env_run_base: base } = readPyProject(tree).tool?.tox ?? {};
  const section = readIni(projectFile(tree, 'tox.ini') || inline).testenv ?? base;
  return {
    requirements: (section?.deps ?? []).map(String),
    extras: section?.extras ?? [],
    groups: section?.dependency_groups ?? [],
  };
}

/** The environment for tests, with the default one that it inherits from. */
function readHatch(tree: Dependencies): Omit<TestEnvironment, 'lists'> {
  const own = readToml<HatchSettings>(projectFile(tree, 'hatch.toml'))?.envs;
  const all = { ...readPyProject(tree).tool?.hatch?.envs, ...own };
  const env = { ...all.default, ...(all.test ?? all.tests ?? all['hatch-test']) };
  return {
    requirements: [...(env.dependencies ?? []), ...(env['extra-dependencies'] ?? [])],
    extras: env.features ?? [],
    groups: env['dependency-groups'] ?? [],
  };
}
