import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

const REPORTERS = [
  '--test-reporter=spec --test-reporter-destination=stdout',
  '--test-reporter="$BAKEOFF_GUEST/node-test-reporter.mjs" --test-reporter-destination="$BAKEOFF_REPORT"',
].join(' ');

const TYPESCRIPT = /\.[cm]?tsx?$/;
const TSX_IF_INSTALLED = '$(command -v tsx >/dev/null && echo --import=tsx)';

export const nodeTest: Runner = {
  name: 'node-test',
  ecosystem: node,
  neededFlags: /(--import|--loader|--require)[ =][^\s&|;]+|--expose-gc/g,
  importedAs: /['"]node:test['"]/,
  calledAs: /\b(node|tsx)\b[^&|;]* --test\b|\bborp\b/,
  testFile: JAVASCRIPT_TEST,

  command({ files, match, allTests, args }) {
    // Node finds JavaScript tests by itself, but not TypeScript ones.
    const chosen =
      files.length > 0
        ? files
        : allTests.filter((path) => TYPESCRIPT.test(path) && path.includes('.test.'));
    const loader = chosen.some((file) => TYPESCRIPT.test(file)) ? TSX_IF_INSTALLED : '';
    const selection = shellWords([...option('--test-name-pattern', match), ...operands(chosen)]);
    return ['node', loader, args, '--test', REPORTERS, selection].filter(Boolean).join(' ');
  },

  read: readJsonLines,
};
