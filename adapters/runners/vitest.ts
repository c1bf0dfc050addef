import { node } from '../ecosystems/node/node.ts';
import { shellWords } from '../text/shell.ts';
import { readJestJson } from './formats/jest-json.ts';
import { narrowed } from './ids.ts';
import { byAdding, joinWords, nodeProgram } from './plain.ts';
import { after, JAVASCRIPT_TEST, mayBeImported, operands, option, type Runner } from './runner.ts';

const FLAGS =
  '--no-coverage --reporter=default --reporter=json --outputFile.json="$BAKEOFF_REPORT"';

export const vitest: Runner = {
  name: 'vitest',
  ecosystem: node,
  observed: {
    argumentsOf: (argv) => after('vitest')(argv)?.filter((word) => word !== 'run'),
    decidedFlags: /^--(run|ui|typecheck|testNamePattern)|^-[twu]$/,
  },
  testFile: JAVASCRIPT_TEST,

  command(selection) {
    const { files, match, args } = narrowed(selection);
    const chosen = shellWords([...operands(files), ...option('--testNamePattern', match)]);
    return `vitest ${mayBeImported(selection) ? 'related --run' : 'run'} ${chosen} ${FLAGS} ${args}`;
  },

  plain: {
    write: (setup) => joinWords(nodeProgram('vitest', setup), 'run', setup.args),
    narrow: byAdding('vitest', (file) => [file, '--no-coverage']),
  },

  read: async (path, run) => ({
    ...(await readJestJson(path, run)),
    failedOtherCheck: hasOnlyTypeErrors(run.output),
  }),
};

/** Type errors outside the tests are not in the report, and older releases refuse the flag that ignores them. */
function hasOnlyTypeErrors(output: string): boolean {
  const caught = output.match(/^Vitest caught (\d+) unhandled error/m)?.[1];
  return Number(caught) === output.match(/⎯ Unhandled Source Error ⎯/g)?.length;
}
