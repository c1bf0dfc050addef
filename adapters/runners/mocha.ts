import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { narrowed } from './ids.ts';
import { ANY_TEST_FILE, byAdding, joinWords, nodeProgram } from './plain.ts';
import { after, JAVASCRIPT_TEST, operands, option, type Runner } from './runner.ts';

const FLAGS = '--exit --no-bail --reporter "$BAKEOFF_GUEST/mocha-reporter.cjs"';

export const mocha: Runner = {
  name: 'mocha',
  ecosystem: node,
  observed: {
    argumentsOf: after('mocha', '_mocha'),
    decidedFlags: /^--(f?grep|invert|parallel|exit|recursive)$|^-[RObcCgfiwp]$/,
  },
  testFile: JAVASCRIPT_TEST,

  /** Ids narrow the titles but not the files, since any file may hold hooks for all the others. */
  command(selection) {
    const { files, allTests, args } = selection;
    const chosen = shellWords([
      ...option('--grep', narrowed(selection).match),
      ...operands(files.length > 0 ? files : allTests),
    ]);
    return `mocha ${args} ${FLAGS} ${chosen}`;
  },

  plain: {
    write: (setup) => joinWords(nodeProgram('mocha', setup), '--exit', setup.args, ANY_TEST_FILE),
    narrow: byAdding('mocha', (file) => [file]),
  },

  read: readJsonLines,
};
