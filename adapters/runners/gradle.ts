import { posix } from 'node:path';
import { gradle as ecosystem } from '../ecosystems/gradle/gradle.ts';
import { GRADLE } from '../ecosystems/gradle/install.ts';
import { quote } from '../text/shell.ts';
import { readJunit } from './formats/junit.ts';
import { namesByOwner } from './ids.ts';
import { byAdding, joinWords } from './plain.ts';
import { reportText } from './report-file.ts';
import type { Runner, Selection } from './runner.ts';

/** Patterns as for `--tests`: for the test task with this path, or for the one that has this file. */
type Filter = { patterns: string[] } & ({ task: string } | { file: string });

const RUN = `${GRADLE} --offline --continue --rerun-tasks`;
const INIT_SCRIPT = '"$BAKEOFF_GUEST/run-tests.gradle"';

/** A line for each task that went wrong: what happened, a space, and its path. */
const PROBLEMS = '.problems';

/** The path of a test task, and a class. */
const OWNER = /^(:.*) (\S*)$/s;
/** A method's name, and what its parameters add to it. */
const METHOD = /^([\p{L}\p{N}_$]+)([([].*)?$/su;
/** What Gradle reports in place of a method when a whole class fails. */
const WHOLE_CLASS = ['initializationError', 'executionError', 'classMethod'];

function argumentsOf([program = '', ...words]: string[]): string[] | undefined {
  const reachesTests = words.some((word) => /(^|:)(test|check|build)$/.test(word));
  if (!/^gradlew?$/.test(program) || !reachesTests) return undefined;
  return words.filter((word) => word.startsWith('-'));
}

export const gradle: Runner = {
  name: 'gradle',
  ecosystem,
  observed: { argumentsOf, decidedFlags: /^(?!-[PD])/, folder: 'build' },
  testFile: /(^|\/)(Test[^/]*|[^/]*(Tests?|TestCase|Spec|IT))\.(java|kt|scala|groovy)$/,

  command(selection) {
    const filters = `BAKEOFF_FILTERS=${quote(JSON.stringify(filtersOf(selection)))}`;
    return [
      `rm -rf "$BAKEOFF_REPORT${PROBLEMS}"`,
      `${filters} ${RUN} --init-script ${INIT_SCRIPT} :bakeoffTest ${selection.args}`,
    ].join('; ');
  },

  plain: {
    write: ({ args }) => joinWords('gradle --offline', args, 'test'),
    narrow: byAdding('gradle', (file) => [
      `--tests=*${posix.parse(file).name}`,
      `--project-dir=./${file.replace(/(^|\/)src\/.*/, '')}`,
    ]),
  },

  async read(path) {
    const { tests, broken } = await readJunit(path);
    const problems = reportText(path + PROBLEMS).split('\n');
    const compileFailed = tasksWith('not-compiled', problems).length > 0;
    const unloaded = tasksWith('not-finished', problems);
    const isIncomplete = compileFailed || unloaded.length > 0;
    return { tests, compileFailed, unloaded, broken: broken || isIncomplete };
  },
};

function tasksWith(problem: string, lines: string[]): string[] {
  const start = `${problem} `;
  return lines.filter((line) => line.startsWith(start)).map((line) => line.slice(start.length));
}

function filtersOf({ files, match, ids = [] }: Selection): Filter[] {
  if (ids.length === 0) return files.map((file) => filterForFile(file, match));
  return [...namesByOwner(ids)].map(([owner, tests]) => {
    const [, task = '', className] = owner.match(OWNER) ?? [];
    return { task, patterns: className ? patternsFor(className, tests) : ['*'] };
  });
}

/** The class that is named after the file, in any package, and those nested in it. */
function filterForFile(file: string, match: string | undefined): Filter {
  const { name } = posix.parse(file);
  const classes = [name, `*.${name}`].flatMap((outer) => [outer, `${outer}$*`]);
  return { file, patterns: classes.map((pattern) => (match ? `${pattern}.${match}` : pattern)) };
}

/** JUnit 4 matches a parameterized test by its name with the index, and JUnit 5 by its method. */
function patternsFor(className: string, tests: string[]): string[] {
  const patterns = new Set<string>();
  for (const test of tests) {
    const [, method, parameters] = test.match(METHOD) ?? [];
    if (!method || WHOLE_CLASS.includes(method)) return [className];
    patterns.add(`${className}.${method}`);
    if (parameters) patterns.add(`${className}.${method}${parameters[0]}*`);
  }
  return [...patterns];
}
