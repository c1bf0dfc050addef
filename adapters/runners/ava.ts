import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../text/shell.ts';
import { readTap } from './formats/tap.ts';
import { byAdding, joinWords, nodeProgram } from './plain.ts';
import { after, JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

/** ava reports a file that it could not run, or that did not end well, as a failing test. */
const FILE_ERRORS = [
  /^(Uncaught exception|Unhandled rejection|No tests found) in /,
  /^(Exited because |Internal error|Couldn.t find any|Exiting due to process\.exit)/,
  /exited (with a non-zero exit code|due to)|tests? remained pending/,
];

const FILE_IN_ERROR = [
  /^(?:Uncaught exception|Unhandled rejection|No tests found) in (.+?)(?:, make sure .*)?$/,
  /^(.+) exited (?:with a non-zero exit code|due to)/,
  /^\d+ tests? remained pending in (.+)$/,
];

/** What --match reads as a negation, a quotation or an escape, and what TAP may have changed. */
const NOT_LITERAL = /^[!'"]|\\?#|\\/g;

/**
 * When several files run, each title gains its file's name, and how much of it depends on the other
 * files.
 */
const FILE_PREFIX = /^(\S+ › )+/;

export const ava: Runner = {
  name: 'ava',
  ecosystem: node,
  noTestsCode: 1,
  observed: { argumentsOf: after('ava'), decidedFlags: /^--(tap|match)$|^-[tmwu]$/ },
  testFile: JAVASCRIPT_TEST,

  command({ files, match, ids, args }) {
    const filter = ids?.length ? ids.flatMap(filtersFor) : option('--match', match);
    const selection = shellWords([...filter, ...operands(files)]);
    return `ava --tap --no-fail-fast ${args} ${selection} > "$BAKEOFF_REPORT"`;
  },

  plain: {
    write: (setup) => joinWords(nodeProgram('ava', setup), setup.args),
    narrow: byAdding('ava', (file) => [file]),
  },

  async read(path) {
    const { tests, broken, log } = await readTap(path);
    const fileErrors = tests.filter(
      (test) => test.status === 'failed' && FILE_ERRORS.some((one) => one.test(test.id)),
    );
    const real = tests.filter((test) => !fileErrors.includes(test));
    return {
      tests: real.map((test) => ({ ...test, id: test.id.replace(FILE_PREFIX, '') })),
      broken: broken || fileErrors.length > 0,
      unloaded: [...new Set(fileErrors.flatMap(({ id }) => fileNamedIn(id)))],
      log,
    };
  },
};

/** A title may itself start with what looks like a file's prefix, which its id has lost. */
function filtersFor(id: string): string[] {
  const pattern = id.replace(NOT_LITERAL, '*');
  return [`--match=${pattern}`, `--match=* › ${pattern}`];
}

function fileNamedIn(error: string): string[] {
  return FILE_IN_ERROR.flatMap((pattern) => error.match(pattern)?.[1] ?? []);
}
