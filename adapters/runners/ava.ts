import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../shell.ts';
import { readTap } from './formats/tap.ts';
import { JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

/** ava reports a file that it could not run, or that did not end well, as a failing test. */
const FILE_ERRORS = [
  /^(Uncaught exception|Unhandled rejection|No tests found) in /,
  /^(Exited because |Internal error|Couldn.t find any|Exiting due to process\.exit)/,
  /exited (with a non-zero exit code|due to)|tests? remained pending/,
];

/**
 * When several files run, each title gains its file's name, and how much of it depends on the other
 * files.
 */
const FILE_PREFIX = /^(\S+ › )+/;

export const ava: Runner = {
  name: 'ava',
  ecosystem: node,
  noTestsCode: 1,
  testFile: JAVASCRIPT_TEST,

  command({ files, match, args }) {
    const selection = shellWords([...option('--match', match), ...operands(files)]);
    return `ava --tap --no-fail-fast ${args} ${selection} > "$BAKEOFF_REPORT"`;
  },

  async read(path) {
    const { tests, broken, log } = await readTap(path);
    const fileErrors = tests.filter(
      (test) => test.status === 'failed' && FILE_ERRORS.some((one) => one.test(test.id)),
    );
    const real = tests.filter((test) => !fileErrors.includes(test));
    return {
      tests: real.map(({ id, status }) => ({ id: id.replace(FILE_PREFIX, ''), status })),
      broken: broken || fileErrors.length > 0,
      log,
    };
  },
};
