import { cmake as ecosystem, guestCommand } from '../ecosystems/cmake/cmake.ts';
import { FETCHED, hasDownloads } from '../ecosystems/cmake/install.ts';
import { cmakeOptionsOf, ctestOptionsOf, readRun } from '../ecosystems/cmake/options.ts';
import { quote } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { joinWords, type PlainSetup } from './plain.ts';
import { after, COMPILE_FAILED, type Runner, type TestFailure } from './runner.ts';

/** Where GoogleTest, Catch2, Unity and `assert` say that a check failed, and the lines after that. */
const FAILED_CHECK =
  /^(.*?\S+:\d+):(?: Failure| FAILED:|\w+:FAIL:?|.*?(?=Assertion))\s*(.*(?:\n(?!\[ {2}FAILED|\S+:\d+:).+)*)/m;

export const ctest: Runner = {
  name: 'ctest',
  ecosystem,
  observed: { argumentsOf: after('ctest', 'cmake'), inJob: readRun },
  testFile: /\.(c|cc|cpp|cxx)$/,

  command({ files, match, ids, args }) {
    const selection = JSON.stringify({ files, match, ids: ids?.length ? ids : undefined });
    return `BAKEOFF_SELECTION=${quote(selection)} ${guestCommand('run')} ${args}`;
  },

  plain: { write: plainCommand, narrow: () => undefined },

  async read(path, { exitCode }) {
    const report = await readJsonLines(path);
    const tests = report.tests.map((test) => ({
      ...test,
      failure: test.failure && failureOf(test.failure.trace),
    }));
    return { ...report, tests, compileFailed: exitCode === COMPILE_FAILED };
  },
};

function plainCommand({ args, tree }: PlainSetup): string {
  return [
    joinWords('cmake -B build', hasDownloads(tree) && `-C ${FETCHED}`, cmakeOptionsOf(args)),
    'cmake --build build',
    joinWords('ctest --test-dir build --output-on-failure', ctestOptionsOf(args)),
  ].join(' && ');
}

function failureOf(output: string): TestFailure {
  const [, trace = output, message = ''] = output.match(FAILED_CHECK) ?? [];
  return { message, trace };
}
