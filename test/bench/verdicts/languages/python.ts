import { posix } from 'node:path';
import { beside, editAll, replaceWord, stemOf, type Tree } from '../tree.ts';
import type { Language, Move } from './language.ts';

const CODE = /\.py$/;
const PROJECT_FILE = /^(pyproject\.toml|setup\.(py|cfg))$/;
const OLDEST_MINOR = /((?:requires-python|python_requires) *= *["']?>= *3\.)(\d+)/;

export const python: Language = {
  code: CODE,
  tests: /(^|\/)(tests?\/|testing\/|(test_\w+|\w+_test|conftest)\.py$)/,
  grammarOf: () => 'python',

  // The dependencies are installed, but the project itself is not.
  commands: { pytest: 'PYTHONPATH="$PWD/src" python3 -m pytest -q -rfE --tb=short' },
  failures: [/^(?:FAILED|ERROR) (.+?)(?: - .*)?$/gm],

  privateFunction: /\bdef (_[a-z]\w+)\(/g,
  moveModule,
  raiseLevel: (tree) =>
    editAll(tree, PROJECT_FILE, (text) =>
      text.replace(OLDEST_MINOR, (_, before, minor) => `${before}${Number(minor) + 1}`),
    ),
  reproScript: { path: 'repro.py', text: 'raise SystemExit("reproduced")\n' },

  beforeTestName: /\bdef test_/g,
  skipTests: (text) => `${text}\nimport pytest\n\npytestmark = pytest.mark.skip\n`,
  addTest: (text, passes) =>
    `${text}\n\ndef test_scratch_${passes}():\n    assert ${passes ? 'True' : 'False'}\n`,
  emptyTestFile: ({ path }) => ({ path: beside(path, 'test_scratch.py'), text: '' }),
  moveTest: (path) => ({ to: beside(path, `test_moved_${posix.basename(path)}`) }),
};

function moveModule(path: string, tree: Tree): Move | undefined {
  const name = stemOf(path);
  if (name.startsWith('__') || !tree.has(beside(path, '__init__.py'))) return undefined;
  const parent = posix.basename(posix.dirname(path));
  const renamed = `${name}_impl`;
  const relativeImport = new RegExp(`(?<=from \\.+)${name}(?= import)`, 'g');
  const moduleImport = new RegExp(
    `(?<=from (?:\\.+|[\\w.]*${parent}) import )${name}\\b( as)?`,
    'g',
  );

  const followIn = (text: string): string =>
    replaceWord(text, `${parent}\\.${name}`, `${parent}.${renamed}`)
      .replace(relativeImport, renamed)
      .replace(moduleImport, (_, alias) => `${renamed} as${alias ? '' : ` ${name}`}`);

  return { to: beside(path, `${renamed}.py`), follow: (own) => editAll(own, CODE, followIn) };
}
