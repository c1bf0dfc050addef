import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../text/shell.ts';
import { readJestJson } from './formats/jest-json.ts';
import { narrowed } from './ids.ts';
import { byAdding, joinWords, nodeProgram } from './plain.ts';
import { JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

const FLAGS =
  '--no-coverage --reporter=default --reporter=json --outputFile.json="$BAKEOFF_REPORT"';

export const vitest: Runner = {
  name: 'vitest',
  ecosystem: node,
  neededFlags: /(--config|-c|--environment)[ =][^\s&|;]+|--globals/g,
  testFile: JAVASCRIPT_TEST,

  command(selection) {
    const { files, match, args } = narrowed(selection);
    const chosen = shellWords([...operands(files), ...option('--testNamePattern', match)]);
    return `vitest run ${chosen} ${FLAGS} ${args}`;
  },

  plain: {
    write: (setup) => joinWords(nodeProgram('vitest', setup), 'run', setup.args),
    narrow: byAdding('vitest', (file) => [file, '--no-coverage']),
  },

  read: readJestJson,
};
