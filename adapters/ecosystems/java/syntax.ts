import { posix } from 'node:path';
import {
  argumentsOf,
  checkOfCall,
  childrenOf,
  fieldText,
  type TestSyntax,
} from '../../syntax/checks.ts';
import type { Move, MovedTest } from '../../syntax/moves.ts';
import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import { fileStem, nodesOf, type Syntax } from '../../syntax/syntax.ts';
import { anyOf, escapeRegExp } from '../../text/regexp.ts';

const PACKAGE_LINE = /^package +[\w.]+;/m;

const javaPatches: PatchSyntax = {
  nodes: {
    literals: ['string_literal', 'decimal_integer_literal', 'decimal_floating_point_literal'],
    wrappers: ['parenthesized_expression'],
    cases: ['switch_label'],
    comparisons: ['binary_expression'],
    arguments: 'argument_list',
  },
  prints: /\bSystem\.(out|err)\.print|\.printStackTrace\(\)/,
  debugs: /\bThread\.dumpStack\(\)/,
  touchesTests: anyOf(
    /"org\.(junit|testng)\b/,
    /"(surefire\.|org\.gradle\.test\.worker)/,
    /^package org\.(junit|opentest4j)\b/,
  ),
  runsItself: /^\s*@(\w*(Component|Configuration|Controller|Service|Repository))\b/m,
};

const javaTests: TestSyntax = {
  nodes: {
    blocks: ['block'],
    loops: ['for_statement', 'enhanced_for_statement'],
    lists: ['array_initializer', 'element_value_array_initializer'],
    scopes: ['class_body'],
  },
  frameOf: (test) => (/^@\w*Source\b|@ParameterizedTest\b/.test(test.text) ? test : undefined),
  takesRows: /@(Csv|Value)Source\b/,
  setUp: /^@Before/,
  nameOf: (node) =>
    /@[\w.]*Test\b/.test(childrenOf(node)[0]?.text ?? '') ? fieldText(node, 'name') : undefined,

  readCheck(statement) {
    const [call] = statement.type === 'expression_statement' ? childrenOf(statement) : [];
    if (!call || !/^(\w+\.)*(assert|fail|verify)/.test(call.text)) return undefined;
    const [name, values] = [fieldText(call, 'name'), argumentsOf(call)];
    // JUnit 4 takes a message first and JUnit 5 last, so only a call without one is understood.
    const count = /Equals$/.test(name) ? 2 : 1;
    return values.length === count ? checkOfCall(name, values.reverse()) : {};
  },
};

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
  isCompiled: true,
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
