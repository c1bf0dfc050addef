import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { java, MAVEN, SKIP_FLAGS } from '../ecosystems/java/java.ts';
import { shellWords } from '../text/shell.ts';
import { readJunit } from './formats/junit.ts';
import { namesByOwner } from './ids.ts';
import { byAdding, joinWords } from './plain.ts';
import { eachReportLine } from './report-file.ts';
import { COMPILE_FAILED, option, type Runner, type Selection } from './runner.ts';

const REPORTS = "find . -path '*/surefire-reports/TEST-*.xml'";

/** Keeps a filter that selects nothing from looking like a missing report. */
const EMPTY_SUITE = "echo '<testsuite/>'";

/** Maven skips the modules that depend on one that failed, so a failing test must not fail it. */
const KEEP_GOING = '--fail-at-end -Dmaven.test.failure.ignore=true';

const LOG = '"$BAKEOFF_REPORT.log"';
const STATUS = '"$BAKEOFF_REPORT.status"';

/** Only decides whether compiling again is worth its time. That step gives the answer. */
const MAY_NOT_COMPILE = [
  `! grep -qE '<(failure|error)[ >/]' "$BAKEOFF_REPORT"`,
  `grep -q 'COMPILATION ERROR' ${LOG}`,
].join(' || ');

const FAILED_MODULE = /\[ERROR\] Failed to execute goal .*on project ([^\s:]+): (?!There are test)/;
const CRASH = /The forked VM terminated without properly saying goodbye/;
const CRASHED_CLASS = /Crashed tests:\n(?:\[ERROR\] )?(\S+)$/;

const CLASS = /^[\p{L}\p{N}_$.]+$/u;
/** A method's name, and what a parameterized test adds to it. */
const METHOD = /^([\p{L}\p{N}_$]+)([([{].*)?$/su;

function argumentsOf([program = '', ...words]: string[]): string[] | undefined {
  const reachesTests = words.some((word) => /^(test|package|verify|install)$/.test(word));
  const isSkipping = words.some((word) => /^-D(skipTests|maven\.test\.skip)(=true)?$/.test(word));
  if (!/^mvnw?$/.test(program) || !reachesTests || isSkipping) return undefined;
  const joined = words.map((word, index) =>
    /^-[PD]$/.test(word) ? word + words[index + 1] : word,
  );
  return joined.filter((word) => word.startsWith('-'));
}

export const maven: Runner = {
  name: 'maven',
  ecosystem: java,
  observed: {
    argumentsOf,
    decidedFlags: /^(?!-[PD])|^-Dtest$/,
    folder: 'build',
  },
  testFile: /(^|\/)(Test[^/]*|[^/]*(Tests?|TestCase))\.(java|kt|scala|groovy)$/,

  command(selection) {
    const mvn = `${MAVEN} --offline ${KEEP_GOING} ${selection.args}`;
    const filter = shellWords(option('-Dtest', patternsOf(selection).join(',') || undefined));
    const compile = `${mvn} test-compile >/dev/null 2>&1 || exit ${COMPILE_FAILED}`;
    return [
      `${REPORTS} -delete`,
      `rm -rf ${LOG} ${STATUS}`,
      `{ ${mvn} ${filter} test 2>&1; echo $? > ${STATUS}; } | tee ${LOG}`,
      `{ ${EMPTY_SUITE}; ${REPORTS} -exec cat {} +; } > "$BAKEOFF_REPORT"`,
      `test "$(cat ${STATUS})" = 0 && exit 0`,
      `if ${MAY_NOT_COMPILE}; then ${compile}; fi`,
      'exit 1',
    ].join('; ');
  },

  plain: {
    write: ({ args }) => joinWords('mvn --offline test', ...SKIP_FLAGS, args),
    narrow: byAdding('mvn', (file) => [
      `-Dtest=${posix.parse(file).name}`,
      '-DfailIfNoTests=false',
      '-Dsurefire.failIfNoSpecifiedTests=false',
    ]),
  },

  async read(path, { exitCode }) {
    const { tests, broken } = await readJunit(path);
    const { crashed, unloaded } = await readLog(`${path}.log`);
    const compileFailed = exitCode === COMPILE_FAILED;
    const isIncomplete = compileFailed || crashed || unloaded.length > 0;
    return { tests, compileFailed, unloaded, broken: broken || isIncomplete };
  },
};

/** Told to ignore failing tests, some releases of Surefire also exit with 0 after a crash. */
async function readLog(path: string): Promise<{ crashed: boolean; unloaded: string[] }> {
  const names = new Set<string>();
  let crashed = false;
  let previous = '';
  const take = (line: string): void => {
    const name = line.match(FAILED_MODULE)?.[1] ?? `${previous}\n${line}`.match(CRASHED_CLASS)?.[1];
    if (name) names.add(name);
    crashed ||= CRASH.test(line);
    previous = line;
  };
  if (existsSync(path)) await eachReportLine(path, take);
  return { crashed, unloaded: [...names] };
}

function patternsOf({ files, match, ids = [] }: Selection): string[] {
  const classes = [...namesByOwner(ids)];
  // A report may give a display name in place of the class, and Surefire cannot select by that.
  if (classes.length > 0 && classes.every(([name]) => CLASS.test(name)))
    return classes.map(([name, tests]) => patternFor(name, tests));
  return files.map((file) => posix.parse(file).name + (match ? `#${match}` : ''));
}

function patternFor(className: string, tests: string[]): string {
  const methods = new Set<string>();
  for (const test of tests) {
    const [, method, parameters] = test.match(METHOD) ?? [];
    if (!method) return className;
    methods.add(parameters ? `${method}*` : method);
  }
  return `${className}#${[...methods].join('+')}`;
}
