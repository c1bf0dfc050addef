import {
  beside,
  edit,
  editAll,
  insertBeforeLastBrace,
  replaceWord,
  stemOf,
  type Tree,
  textOf,
} from '../tree.ts';
import type { File, Language, Move } from './language.ts';

const CODE = /\.java$/;
const OLD_LEVEL = /(?<=<(?:maven\.compiler\.)?(?:source|target|release)>)(1\.\d|[6-9])(?=<)/g;
const NEEDS_JAVA_11 =
  '\nfinal class Blank {\n    static boolean is() { var text = ""; return text.isBlank(); }\n}\n';

export const java: Language = {
  code: CODE,
  tests: /(^|\/)src\/test\//,
  grammarOf: () => 'java',

  commands: { maven: 'mvn --offline --batch-mode test', gradle: 'gradle --offline test' },
  failures: [
    /^(?:\[ERROR\] )?(?!Tests run|\[)(\S+) .*<<< (?:FAILURE|ERROR)!/gm,
    /^(.+ > .+) FAILED$/gm,
  ],

  privateFunction: /\bprivate [\w<>[\], ]+ ([a-z]\w+)\(/g,
  moveModule: (path) => (stemOf(path).endsWith('-info') ? undefined : renameClass(path, 'Core')),
  raiseLevel,
  reproScript: {
    path: 'Repro.java',
    text: 'class Repro {\n    public static void main(String[] args) { System.exit(1); }\n}\n',
  },

  beforeTestName: /@Test\s+(public )?void /g,
  skipTests: (text) => text.replace(/@Test\b(\(.*\))?/g, ''),
  addTest(text, passes) {
    const body = passes ? '' : ' throw new AssertionError(); ';
    return insertBeforeLastBrace(
      text,
      `\n    @Test\n    public void scratch_${passes}() {${body}}\n`,
    );
  },
  emptyTestFile,
  moveTest: (path) => renameClass(path, 'Moved'),
};

function renameClass(path: string, prefix: string): Move {
  const name = stemOf(path);
  return {
    to: beside(path, `${prefix}${name}.java`),
    follow: (tree) => editAll(tree, CODE, (text) => replaceWord(text, name, prefix + name)),
  };
}

function raiseLevel(tree: Tree, source: string): void {
  const raised = textOf(tree, 'pom.xml').replace(OLD_LEVEL, '11');
  if (raised === textOf(tree, 'pom.xml')) return;
  tree.set('pom.xml', raised);
  edit(tree, source, (text) => text + NEEDS_JAVA_11);
}

function emptyTestFile({ path, text }: File): File {
  const header = text.match(/^(package|import) .*;/gm)?.join('\n') ?? '';
  return {
    path: beside(path, 'ScratchTest.java'),
    text: `${header}\n\npublic class ScratchTest {\n}\n`,
  };
}
