import { posix } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { beside, edit, editAll, stemOf, type Tree, textOf, withPrefix } from '../tree.ts';
import type { Language, Move } from './language.ts';

const CODE = /\.[cm]?[jt]sx?$/;
const RELATIVE_PATH = /(?<=(?:from|import|require)\s*\(?\s*['"])\.\.?\/[^'"]*/g;
const IMPORT = /^(import\s[^'"]*['"].*|(const|let|var) .*require\(.*)$/gm;

export const javascript: Language = {
  code: CODE,
  tests: /(^|\/)(tests?|spec|__(tests|snapshots|mocks)__)\/|(^|[/.])(test|spec)\.[cm]?[jt]sx?$/,
  grammarOf: (path) => (/\.[cm]?ts$/.test(path) ? 'typescript' : 'tsx'),

  commands: {
    vitest: 'vitest run',
    jest: 'jest --ci',
    mocha: 'mocha --reporter tap',
    ava: 'ava --tap',
    tape: 'npm test',
    'node-test': 'node --test --test-reporter=tap',
  },
  failures: [/^ FAIL +(.+)/gm, /^ +● (?!Console)(.+)/gm, /^ *not ok \d+ (?:- )?(.+)/gm],

  privateFunction: /^(?:(?:async )?function|const(?= \w+ = (?:async )?\(.*=>)) (\w+)/gm,
  moveModule: (path, tree) => (isEntry(path, tree) ? undefined : moveInto('internal', path)),
  raiseLevel,
  reproScript: { path: 'repro.mjs', text: "console.log('reproduced');\nprocess.exit(1);\n" },

  beforeTestName: /(?<![.\w])(it|test)\(\s*['"`]/g,
  skipTests: (text) => text.replace(/(?<![.\w])(it|test)(?=\(|\.each)/g, '$1.skip'),
  addTest(text, passes) {
    const test = /\bit\(|import .*\bit\b/.test(text) ? 'it' : 'test';
    const body = passes ? '' : " throw new Error('not yet'); ";
    return `${text}\n${test}('scratch that ${passes ? 'passes' : 'fails'}', () => {${body}});\n`;
  },
  emptyTestFile: ({ path, text }) => ({
    path: withPrefix(path, 'scratch-'),
    text: `${text.match(IMPORT)?.join('\n') ?? ''}\n`,
  }),
  moveTest: (path) => moveInto('unit', path),
};

function isEntry(path: string, tree: Tree): boolean {
  return stemOf(path) === 'index' || textOf(tree, 'package.json').includes(path);
}

function moveInto(folder: string, from: string): Move {
  const to = withPrefix(from, `${folder}/`);

  const followIn = (text: string, file: string): string =>
    text.replace(RELATIVE_PATH, (written) => {
      const target = beside(file === to ? from : file, written);
      const hasMoved = target.replace(CODE, '') === from.replace(CODE, '');
      if (hasMoved) return importPath(file, withPrefix(target, `${folder}/`));
      return file === to ? importPath(file, target) : written;
    });

  return { to, follow: (tree) => editAll(tree, CODE, followIn) };
}

function importPath(file: string, target: string): string {
  const path = posix.relative(posix.dirname(file), target);
  return path.startsWith('..') ? path : `./${path}`;
}

function raiseLevel(tree: Tree): void {
  if (!tree.has('tsconfig.json')) return;
  for (const [name, value] of Object.entries({ target: 'ESNext', lib: ['ESNext', 'DOM'] })) {
    edit(tree, 'tsconfig.json', (text) =>
      applyEdits(text, modify(text, ['compilerOptions', name], value, {})),
    );
  }
}
