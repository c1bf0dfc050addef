// `runner_args` holds CMake's options, and after "--" those of CTest.
import { posix } from 'node:path';
import { type Call, programOf, valuesOf } from '../calls.ts';
import { readFlat } from './commands.ts';

/** They name this job's tools and folders, or turn on a gate that is no test. */
const NOT_KEPT =
  /^CMAKE_(\w+_(COMPILER|LAUNCHER)|INSTALL_\w+|MAKE_PROGRAM|TOOLCHAIN_FILE)\b|^\w*(COVERAGE|VALGRIND|MEMCHECK|CLANG_TIDY|CPPCHECK|CCACHE)|=$/i;
const OWN_VARIABLE = /^(CC|CXX|CTEST_\w+|CMAKE_(GENERATOR|\w+_LAUNCHER|BUILD_PARALLEL_LEVEL))$/;

const CTEST_FLAGS = ['-C', '-E', '-LE', '--exclude-regex', '--label-exclude', '--timeout'];
const OTHER_MODE = /^(-E|-P|--(build|install|open|version|help.*|find-package|list-presets))$/;
const TAKES_VALUE = /^(-[SBCDUGTA]|--(preset|toolchain|install-prefix))$/;

const TEST_OPTION = /(^|_)(UNIT_?)?TEST(S|ING)?$/i;

export function cmakeOptionsOf(args = ''): string {
  return args.split(/(?:^| )--(?: |$)/)[0] ?? '';
}

export function ctestOptionsOf(args: string): string {
  return args.slice(cmakeOptionsOf(args).length).replace(/^ ?-- ?/, '');
}

/** The options that turn on the tests of a project that does not build them by default. */
export function optionsForTests(script: string): string[] {
  const options = readFlat(script).filter(({ name }) => name === 'option');
  return options.flatMap(({ words: [name = '', , value = 'OFF'] }) => {
    const turnsOn = TEST_OPTION.test(name) && !/DISABLE|SKIP|NO_|WITHOUT|FUZZ|[${]/i.test(name);
    return turnsOn && /^(OFF|FALSE|NO|0)$/i.test(value) ? `-D${name}=ON` : [];
  });
}

/**
 * The run of tests that the call at `index` belongs to: the configuring before it, and the call of
 * CTest after that. `make test` shows no such call, since no Makefile is written while observing.
 */
export function readRun(
  calls: Call[],
  index: number,
): (Pick<Call, 'cwd' | 'env'> & { args: string[] }) | undefined {
  const start = calls.slice(0, index + 1).findLastIndex(isConfiguring);
  const later = calls.slice(start + 1);
  const end = later.findIndex(isConfiguring);
  const ctest = later.slice(0, end < 0 ? undefined : end).find(isCtest);
  const configuring = calls[start];
  if (!configuring || (!ctest && calls.some(isCtest))) return undefined;

  const words = argumentsOf(configuring, 'cmake');
  const forCtest = ctestFlagsIn(ctest ? argumentsOf(ctest, 'ctest') : []);
  const variables = Object.entries({ ...configuring.env, ...ctest?.env });
  return {
    cwd: posix.join(configuring.cwd, sourceIn(words), '.').replace(/(.)\/$/, '$1'),
    env: Object.fromEntries(variables.filter(([name]) => !OWN_VARIABLE.test(name))),
    args: [...cmakeFlagsIn(words), ...(forCtest.length > 0 ? ['--', ...forCtest] : [])],
  };
}

function argumentsOf({ argv }: Call, program: string): string[] {
  return argv.slice(argv.findIndex((word) => programOf(word) === program) + 1);
}

function isConfiguring({ argv }: Call): boolean {
  const isCmake = programOf(argv[argv[0] === 'env' || argv[0] === 'time' ? 1 : 0]) === 'cmake';
  return isCmake && !argv.some((word) => OTHER_MODE.test(word));
}

function isCtest({ argv }: Call): boolean {
  return argv.some((word) => programOf(word) === 'ctest') && !argv.includes('--version');
}

/** The values of a flag that is written as `-D value` or `-Dvalue`. */
function shortValuesOf(words: string[], flag: string): string[] {
  return words.flatMap((word, index) => {
    if (!word.startsWith(flag)) return [];
    return word.slice(flag.length) || (words[index + 1] ?? []);
  });
}

function sourceIn(words: string[]): string {
  const isOperand = (word: string, index: number): boolean =>
    word !== '' && !word.startsWith('-') && !TAKES_VALUE.test(words[index - 1] ?? '');
  return shortValuesOf(words, '-S')[0] ?? words.findLast(isOperand) ?? '.';
}

function cmakeFlagsIn(words: string[]): string[] {
  const kept = shortValuesOf(words, '-D').filter((one) => !NOT_KEPT.test(one));
  const presets = valuesOf(words, /^--preset$/).map((name) => `--preset=${name}`);
  return [...presets, ...kept.map((one) => `-D${one}`)];
}

function ctestFlagsIn(words: string[]): string[] {
  return words.flatMap((word, index) => {
    const value = words[index + 1] ?? '-';
    return CTEST_FLAGS.includes(word) && !value.startsWith('-') ? [word, value] : [];
  });
}
