import type { Dependencies } from '../dependencies.ts';
import { projectFile, readPyProject } from './pyproject.ts';

/** What a project's own tox, nox or CI installs before it runs the tests. */
export interface TestSetup {
  requirements: string[];
  /** Requirements files. */
  lists: string[];
  extras: string[];
  groups: string[];
}

/** They set up or report on a test run, and take no part in it. */
const CI_TOOL =
  /^(pip|setuptools|wheel|build|twine|uv|poetry|hatch|pdm|[tn]ox.*|codecov|coveralls)\b/;
const REQUIREMENT = /^[a-z][\w.-]*(\[[\w, -]+\])? *([<>=!~;][^{}$]*)?$/i;
const FLAG_WITH_VALUE =
  /^(-[cfi]|--(constraint|find-links|(extra-)?index-url|python|(no|only)-binary))$/;

export function readTestSetup(tree: Dependencies): TestSetup {
  const ofTox = readTox(tree);
  const words = [...ofTox.deps, ...readNoxArguments(tree), ...readCiArguments(tree)];
  const valuesOf = (flag: RegExp): string[] =>
    words.filter((_, index) => flag.test(words[index - 1] ?? ''));
  const values = new Set([
    ...valuesOf(FLAG_WITH_VALUE),
    ...valuesOf(/^(-r|--(requirement|extra|group))$/),
  ]);
  const ownExtras = words.flatMap((word) => word.match(/^\.\/?\[(.+)\]$/)?.[1]?.split(/, */) ?? []);
  return {
    requirements: words.filter(
      (word) => REQUIREMENT.test(word) && !CI_TOOL.test(word) && !values.has(word),
    ),
    lists: valuesOf(/^(-r|--requirement)$/).filter((path) => projectFile(tree, path) !== ''),
    extras: [...ofTox.extras, ...ownExtras, ...valuesOf(/^--extra$/)],
    groups: [...ofTox.groups, ...valuesOf(/^--group$/)],
  };
}

function readTox(tree: Dependencies): { deps: string[]; extras: string[]; groups: string[] } {
  const { legacy_tox_ini: inline = '', env_run_base: base } = readPyProject(tree).tool?.tox ?? {};
  const sections = (projectFile(tree, 'tox.ini') || inline).split(/^(?=\[)/m);
  const section = sections.find((one) => one.startsWith('[testenv]')) ?? '';
  const names = (key: string): string[] =>
    iniLines(section, key).flatMap((line) => line.split(/, */));
  const deps = [...iniLines(section, 'deps'), ...(base?.deps ?? []).map(String)];
  return {
    deps: deps.flatMap((line) => {
      const path = line.match(/^-r *(?:\{tox\w+\}\/)?(\S+)$/)?.[1];
      return path ? ['-r', path] : [line];
    }),
    extras: [...names('extras'), ...(base?.extras ?? [])],
    groups: [...names('dependency_groups'), ...(base?.dependency_groups ?? [])],
  };
}

/** The lines of a key's value in an INI file, less comments. */
export function iniLines(text: string, key: string): string[] {
  const [, value = ''] = text.match(new RegExp(`^${key} *=(.*(?:\\r?\\n[ \\t].*)*)`, 'm')) ?? [];
  const lines = value.split('\n').map((line) => line.replace(/(^|\s)#.*/, '').trim());
  return lines.filter(Boolean);
}

function readNoxArguments(tree: Dependencies): string[] {
  const sessions = projectFile(tree, 'noxfile.py').split(/^(?=def )/m);
  const session = sessions.find((one) => /^def (tests?|unit)\(/.test(one)) ?? '';
  const calls = session.match(/\.install\([^)]*\)/g) ?? [];
  return [...calls.join().matchAll(/(["'])(.+?)\1/g)].map(([, , word = '']) => word);
}

/** Of the first job that runs pytest. Later ones often pin the oldest or the unreleased versions. */
function readCiArguments({ ciJobs = [] }: Dependencies): string[] {
  const runsPytest = (command: string): boolean =>
    /\bpy\.?test\b/.test(command) && !/\binstall\b/.test(command);
  const job = ciJobs.find(({ commands }) => commands.some(runsPytest));
  const installs = (job?.commands ?? []).flatMap(
    (command) => command.match(/\b(?:pip3? install|uv sync) ([^;|#]*)/)?.[1] ?? [],
  );
  const filled = installs.map((text) => text.replace(/\$\{\{.*?\}\}/g, () => '$'));
  const words = filled.flatMap((text) => text.match(/"[^"]*"|'[^']*'|\S+/g) ?? []);
  return words.map((word) => word.replace(/^["']|["']$/g, ''));
}
