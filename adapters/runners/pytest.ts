import { python } from '../ecosystems/python/python.ts';
import { shellWords } from '../shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { operands, type Runner } from './runner.ts';

const FLAGS = '-q --tb=short --maxfail=0 -p no:randomly --continue-on-collection-errors';
const USAGE_ERROR = 4;

export const pytest: Runner = {
  name: 'pytest',
  ecosystem: python,
  noTestsCode: 5,
  testFile: /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/,

  /**
   * A project's addopts often leave out slow tests. They are dropped only if they ask for a plugin
   * that is not there.
   */
  command({ files, match, args }) {
    const selection = shellWords([...(match ? ['-k', match] : []), ...operands(files)]);
    const run = `run() { python3 "$BAKEOFF_GUEST/run_pytest.py" ${FLAGS} "$@" ${args} ${selection}; }`;
    return `${run}; run; code=$?; test $code = ${USAGE_ERROR} || exit $code; run -o addopts=`;
  },

  read: readJsonLines,
};
