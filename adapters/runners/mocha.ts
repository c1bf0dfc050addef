import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

export const mocha: Runner = {
  name: 'mocha',
  ecosystem: node,
  neededFlags: /(--require|-r|--ui|-u|--loader|--import|--config|--timeout|-t)[ =][^\s&|;]+/g,
  testFile: JAVASCRIPT_TEST,

  command({ files, match, allTests, args }) {
    const selection = shellWords([
      ...option('--grep', match),
      ...operands(files.length > 0 ? files : allTests),
    ]);
    return `mocha ${args} --exit --no-bail --reporter "$BAKEOFF_GUEST/mocha-reporter.cjs" ${selection}`;
  },

  read: readJsonLines,
};
