import { node } from '../ecosystems/node/node.ts';
import { quote, shellWords } from '../shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { JAVASCRIPT_TEST, operands, type Runner } from './runner.ts';

export const tape: Runner = {
  name: 'tape',
  ecosystem: node,
  neededFlags: /(--require|-r) [^\s&|;]+/g,
  // The filter picks among results, so a test that it leaves out can still set the exit code.
  noTestsCode: 1,
  testFile: JAVASCRIPT_TEST,

  /** One process for each file, since a crash hides all the tests after it. */
  command({ files, match, allTests, args }) {
    const one = `node ${args} "$BAKEOFF_GUEST/run-tape.cjs" "$file" ${quote(match ?? '')}`;
    const chosen = shellWords(operands(files.length > 0 ? files : allTests));
    return `code=0; for file in ${chosen}; do ${one} || code=1; done; exit $code`;
  },

  read: readJsonLines,
};
