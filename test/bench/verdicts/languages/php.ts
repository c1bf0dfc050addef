import { beside, edit, insertBeforeLastBrace, replaceWord, stemOf } from '../tree.ts';
import type { File, Language, Move } from './language.ts';

/** It has no runner, so its command is the manifest's `test_cmd`. */
export const php: Language = {
  code: /\.php$/,
  tests: /(^|\/)[Tt]ests?\/|^phpunit\.xml/,
  grammarOf: () => 'php',

  commands: {},
  failures: [/^\d+\) (\S+::\w+(?: with data set (?:#\d+|".*?"))?)/gm],

  privateFunction: /\bprivate (?:static )?function ([a-z]\w+)\(/g,
  // A class's name is its file's, and the project's users know it by that name.
  moveModule: () => undefined,
  raiseLevel() {},
  reproScript: { path: 'repro.php', text: '<?php\nexit(1);\n' },

  beforeTestName: /\bfunction test/g,
  skipTests: (text) => text.replace(/\bfunction test/g, 'function skipped').replace(/@test\b/g, ''),
  addTest: (text, passes) =>
    insertBeforeLastBrace(
      text,
      `\n    public function testScratch_${passes}() { $this->assertTrue(${passes}); }\n`,
    ),
  emptyTestFile: ({ path }: File) => ({
    path: beside(path, 'ScratchTest.php'),
    text: '<?php\nclass ScratchTest extends \\PHPUnit\\Framework\\TestCase\n{\n}\n',
  }),
  moveTest,
};

function moveTest(path: string): Move {
  const name = stemOf(path);
  const to = beside(path, `Moved${name}.php`);
  return {
    to,
    follow: (tree) => edit(tree, to, (text) => replaceWord(text, name, `Moved${name}`)),
  };
}
