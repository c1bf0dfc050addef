import { posix } from 'node:path';
import { python } from '../ecosystems/python/python.ts';
import { shellWords } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { byAdding, joinWords, pythonProgram } from './plain.ts';
import { after, operands, PYTHON_TEST, type Runner } from './runner.ts';

const PYTEST = 'python3 "$BAKEOFF_GUEST/run_pytest.py"';
const FLAGS = '-q --tb=short --maxfail=0 -p no:randomly --continue-on-collection-errors';
const USAGE_ERROR = 4;
const COVERAGE_OPTION = /^addopts *=(.*\n[ \t])*.*--cov/m;

export const pytest: Runner = {
  name: 'pytest',
  ecosystem: python,
  noTestsCode: 5,
  observed: {
    argumentsOf: after('pytest', 'py.test'),
    decidedFlags:
      /^-(k|n\w*|[vqsxl]*(r\w*)?)$|^--(tb|maxfail|exitfirst|.*durations.*|numprocesses|dist|group|html|basetemp|pyargs|mypy|flake8|black|ruff)$/,
  },
  testFile: PYTHON_TEST,

  /**
   * A project's addopts often leave out slow tests. They are dropped only if they ask for a plugin
   * that is not there.
   */
  command({ files, match, ids, args }) {
    const selection = shellWords([...filterOf(match, ids), ...operands(files)]);
    const run = `run() { ${PYTEST} ${FLAGS} "$@" ${args} ${selection}; }`;
    return `${run}; run; code=$?; test $code = ${USAGE_ERROR} || exit $code; run -o addopts=`;
  },

  plain: {
    write(setup) {
      const { files, setupFiles = [] } = setup.tree;
      // Coverage may need a plugin that is not there, and its threshold fails a run of one file.
      const hasCoverage = [...files, ...setupFiles].some(([, text]) => COVERAGE_OPTION.test(text));
      return joinWords(pythonProgram(setup), '-m pytest', hasCoverage && '-o addopts=', setup.args);
    },
    narrow: byAdding('pytest', (file) => [file, '-k', posix.basename(file)]),
  },

  read: readJsonLines,
};

/**
 * Ids go to our own plugin. As operands they could move pytest's root folder, and so change the
 * ids, and one that no longer exists would stop the whole run.
 */
function filterOf(match: string | undefined, ids: string[] | undefined): string[] {
  if (ids?.length) return [`--bakeoff-ids=${JSON.stringify(ids)}`];
  return match ? ['-k', match] : [];
}
