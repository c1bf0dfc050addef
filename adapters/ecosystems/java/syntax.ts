import { fileStem, nodesOf, type Syntax } from '../../syntax/syntax.ts';
import { javaPatches } from './patch-syntax.ts';
import { javaTests } from './test-syntax.ts';

export const javaSyntax: Syntax = {
  grammarFor: (path) => (path.endsWith('.java') ? 'java' : undefined),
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
  testFramework: /^(org\.(junit|testng|assertj|hamcrest|mockito)|junit)\b/,
};
