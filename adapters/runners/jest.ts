import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../text/shell.ts';
import { readJestJson } from './formats/jest-json.ts';
import { narrowed } from './ids.ts';
import { byAdding, joinWords, nodeProgram } from './plain.ts';
import { after, JAVASCRIPT_TEST, mayBeImported, operands, option, type Runner } from './runner.ts';

const FLAGS =
  '--ci --forceExit --watchman=false --coverage=false --json --outputFile="$BAKEOFF_REPORT"';

export const jest: Runner = {
  name: 'jest',
  ecosystem: node,
  observed: {
    argumentsOf: after('jest'),
    decidedFlags: /^--(testNamePattern|forceExit)$|^-[tbuo]$/,
  },
  testFile: JAVASCRIPT_TEST,

  command(selection) {
    const { files, match, args } = narrowed(selection);
    const flag = mayBeImported(selection) ? '--findRelatedTests' : '--runTestsByPath';
    const paths = files.length > 0 ? [flag, ...operands(files)] : [];
    return `jest ${args} ${FLAGS} ${shellWords([...option('--testNamePattern', match), ...paths])}`;
  },

  plain: {
    write: (setup) => joinWords(nodeProgram('jest', setup), setup.args),
    narrow: byAdding('jest', (file) => ['--coverage=false', '--runTestsByPath', file]),
  },

  read: readJestJson,
};
