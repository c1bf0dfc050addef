import { posix } from 'node:path';
import { beside, editAll, withPrefix } from '../tree.ts';
import type { Language, Move } from './language.ts';

const CODE = /\.(c|cc|cpp|cxx|h|hh|hpp|hxx)$/;
const LISTS = /(^|\/)CMakeLists\.txt$/;

export const cpp: Language = {
  code: CODE,
  tests: /(^|\/)tests?(\/|\.\w+$)|_(unit)?tests?\.\w+$/,
  grammarOf: () => 'cpp',

  // A project with -D options needs --test-command.
  commands: { ctest: 'cmake -B build && cmake --build build && ctest --test-dir build' },
  failures: [/^\s+\d+ - (.+) \([^()]+\)$/gm],

  privateFunction: /^static [\w *]*?\b([a-z]\w+)\(/gm,
  moveModule,
  raiseLevel: (tree) =>
    editAll(tree, LISTS, (text) =>
      text.replace(/(cmake_minimum_required\(VERSION )(2\.[\d.]+|3\.0)\)/i, '$13.1)'),
    ),
  reproScript: { path: 'scratch/repro.c', text: 'int main(void) { return 1; }\n' },

  beforeTestName: /\bTEST(_F)?\(\w+, *|\bTEST_CASE\("/g,
  skipTests: (text) => `#if 0\n${text}\n#endif\n`,
  addTest: (text, passes) => `${text}\ntypedef char scratch_${passes}[${passes ? 1 : -1}];\n`,
  emptyTestFile: ({ path }) => ({
    path: beside(path, `scratch_test${posix.extname(path)}`),
    text: '',
  }),
  moveTest: (path) => ({ to: withPrefix(path, 'moved_') }),
};

/** The old file stays, and includes the new one: tests and build scripts name it. */
function moveModule(path: string): Move {
  const to = withPrefix(path, 'core_');
  return { to, follow: (tree) => tree.set(path, `#include "${posix.basename(to)}"\n`) };
}
