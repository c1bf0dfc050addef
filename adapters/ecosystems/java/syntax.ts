import { posix } from 'node:path';
import type { Move, MovedTest } from '../../syntax/moves.ts';
import { fileStem, nodesOf, type Syntax } from '../../syntax/syntax.ts';
import { escapeRegExp } from '../../text/regexp.ts';
import { javaPatches } from './patch-syntax.ts';
import { javaTests } from './test-syntax.ts';

const PACKAGE_LINE = /^package +[\w.]+;/m;

export const javaSyntax: Syntax = {
  languages: ['java'],
  nodes: {
    names: ['identifier', 'type_identifier'],
    strings: ['string_fragment'],
    comments: ['line_comment', 'block_comment'],
    functions: ['method_declaration', 'constructor_declaration'],
    declarations: [
      'class_declaration',
      'interface_declaration',
      'enum_declaration',
      'record_declaration',
      'method_declaration',
      'variable_declarator',
    ],
  },

  isPrivate(_, declaration) {
    const owner = declaration.type === 'variable_declarator' ? declaration.parent : declaration;
    if (owner?.parent?.type === 'interface_body') return false;
    const modifiers = owner?.namedChildren.find((child) => child?.type === 'modifiers');
    return !/\b(public|protected)\b/.test(modifiers?.text ?? '');
  },

  isPublic: ({ path, declarations: [outermost] }) =>
    /(^|\/)src\/main\//.test(path) && outermost?.isPrivate === false,
  findImports: (root) =>
    nodesOf(root, 'import_declaration').map((one) => one.namedChild(0)?.text ?? ''),
  tests: javaTests,
  patches: javaPatches,
  searchTerms: ({ path }) => [fileStem(path)],
  loads: ({ names }, _, { path }) => names.has(fileStem(path)),
  followMove,
  keepsTestsInPackage: true,
  testFramework: /^(org\.(junit|testng|assertj|hamcrest|mockito)|junit)\b/,
};

/** Only a change of package is followed here. A class's new name is a rename like any other. */
function followMove(text: string, { from, to }: Move, test: MovedTest): string {
  const [oldPackage, newPackage, name] = [packageOf(from), packageOf(to), fileStem(from)];
  if (oldPackage === newPackage) return text;
  if (from === test.from) {
    const remains = test.paths.some(
      (path) => path.endsWith('.java') && packageOf(path) === oldPackage,
    );
    const imports = remains ? ` import ${oldPackage}.*;` : '';
    return text.replace(`package ${oldPackage};`, `package ${newPackage};${imports}`);
  }
  const oldName = new RegExp(`\\b${escapeRegExp(`${oldPackage}.${name}`)}\\b`, 'g');
  const followed = text.replace(oldName, `${newPackage}.${name}`);
  const sawIt = packageOf(test.from) === oldPackage || text.includes(`import ${oldPackage}.*;`);
  const seesIt = packageOf(test.to) === newPackage || followed.includes(`import ${newPackage}.`);
  const needsImport = sawIt && !seesIt && new RegExp(`\\b${name}\\b`).test(text);
  return needsImport
    ? followed.replace(PACKAGE_LINE, `$& import ${newPackage}.${name};`)
    : followed;
}

function packageOf(path: string): string {
  const folder = posix.dirname(path).replace(/^(.*?\/)??(src\/\w+\/java|src|test)(\/|$)/, '');
  return folder.replaceAll('/', '.');
}
