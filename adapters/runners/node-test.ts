import { node } from '../ecosystems/node.ts';
import { shellWords } from '../shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

const REPORTERS = [
  '--test-reporter=spec --test-reporter-destination=stdout',
  '--test-reporter="$BAKEOFF_GUEST/node-test-reporter.mjs" --test-reporter-destination="$BAKEOFF_REPORT"',
].join(' ');

const TYPESCRIPT_TEST = /\.test\.[cm]?tsx?$/;

export const nodeTest: Runner = {
  name: 'node-test',
  ecosystem: node,
  testFile: JAVASCRIPT_TEST,

  command({ files, match, paths }) {
    // Node finds JavaScript tests by itself, but runs TypeScript only through the project's tsx.
    const chosen = files.length > 0 ? files : paths.filter((path) => TYPESCRIPT_TEST.test(path));
    const loader = chosen.some((file) => /\.[cm]?tsx?$/.test(file))
      ? '$(test -x "$(command -v tsx)" && echo --import=tsx)'
      : '';
    return `node ${loader} --test ${REPORTERS} ${shellWords([...option('--test-name-pattern', match), ...operands(chosen)])}`;
  },

  read: readJsonLines,
};
