import { python } from '../ecosystems/python/python.ts';
import { quote } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { PYTHON_TEST, type Runner } from './runner.ts';

const LAUNCHER = 'python3 "$BAKEOFF_GUEST/run_unittest.py"';

export const unittest: Runner = throughLauncher('unittest');

export const django: Runner = throughLauncher('django');

/** The selection goes to our launcher, so that the project's own labels and flags stay as they are. */
function throughLauncher(name: string): Runner {
  return {
    name,
    ecosystem: python,
    noTestsCode: 5,
    testFile: PYTHON_TEST,
    command: ({ files, match, ids, args }) =>
      `${LAUNCHER} ${name} ${quote(JSON.stringify({ files, match, ids }))} ${args}`,
    read: readJsonLines,
  };
}
