import { python } from '../ecosystems/python.ts';
import { shellWords } from '../shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { operands, type Runner } from './runner.ts';

/** A project's addopts often ask for coverage, or to stop at the first failure. */
const FLAGS = '-q --tb=short -o addopts= -p no:cacheprovider -p no:randomly --continue-on-collection-errors';

export const pytest: Runner = {
  name: 'pytest',
  ecosystem: python,
  noTestsCode: 5,
  testFile: /(^|\/)(test[^/]*|[^/]*_tests?)\.py$/,
  command: ({ files, match, args }) =>
    `python3 "$BAKEOFF_GUEST/run_pytest.py" ${FLAGS} ${args} ${shellWords([...(match ? ['-k', match] : []), ...operands(files)])}`,
  read: readJsonLines,
};
