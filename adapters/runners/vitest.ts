import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../shell.ts';
import { readJestJson } from './formats/jest-json.ts';
import { JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

const FLAGS =
  '--no-coverage --reporter=default --reporter=json --outputFile.json="$BAKEOFF_REPORT"';

export const vitest: Runner = {
  name: 'vitest',
  ecosystem: node,
  neededFlags: /(--config|-c|--environment)[ =][^\s&|;]+|--globals/g,
  testFile: JAVASCRIPT_TEST,
  command: ({ files, match, args }) =>
    `vitest run ${shellWords([...operands(files), ...option('--testNamePattern', match)])} ${FLAGS} ${args}`,
  read: readJestJson,
};
