import { node } from '../ecosystems/node/node.ts';
import { quote, shellWords } from '../text/shell.ts';
import { readJsonLines } from './formats/json-lines.ts';
import { namesByOwner } from './ids.ts';
import { ANY_TEST_FILE, byAdding, joinWords } from './plain.ts';
import { after, JAVASCRIPT_TEST, operands, type Runner } from './runner.ts';

const RUN_TAPE = '"$BAKEOFF_GUEST/run-tape.cjs"';

export const tape: Runner = {
  name: 'tape',
  ecosystem: node,
  // The filter picks among results, so a test that it leaves out can still set the exit code.
  noTestsCode: 1,
  observed: { argumentsOf: after('tape'), decidedFlags: /^(?!(-r|--require)$)/ },
  testFile: JAVASCRIPT_TEST,

  /** One process for each file, since a crash hides all the tests after it. */
  command({ files, match, ids, allTests, args }) {
    if (ids?.length) return commandForIds(ids, args);
    const one = `node ${args} ${RUN_TAPE} "$file" ${quote(match ?? '')}`;
    const chosen = shellWords(operands(files.length > 0 ? files : allTests));
    return `code=0; for file in ${chosen}; do ${one} || code=1; done; exit $code`;
  },

  plain: {
    write: ({ args }) => joinWords('node', args, ANY_TEST_FILE),
    narrow: byAdding('tape', (file) => [file]),
  },

  read: readJsonLines,
};

function commandForIds(ids: string[], args: string): string {
  const runs = [...namesByOwner(ids)].map(([file, titles]) => {
    const words = shellWords([file, '', JSON.stringify(titles)]);
    return `node ${args} ${RUN_TAPE} ${words} || code=1`;
  });
  return `code=0; ${runs.join('; ')}; exit $code`;
}
