import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import { fieldsOf, folderName, nodesOf, type Syntax } from '../../syntax/syntax.ts';
import { followMove, isIndex, resolvesTo, withoutIndex } from './modules.ts';
import { javascriptPatches } from './patch-syntax.ts';
import { javascriptTests } from './test-syntax.ts';

const LOADING_CALL = /^(require|import|require\.resolve|(jest|vi)\.\w+)$/;

export const javascriptSyntax: Syntax = {
  languages: ['javascript', 'typescript', 'tsx'],
  isFromOutside,
  nodes: {
    names: [
      'identifier',
      'type_identifier',
      'property_identifier',
      'shorthand_property_identifier',
      'shorthand_property_identifier_pattern',
    ],
    strings: ['string_fragment'],
    comments: ['comment'],
    functions: [
      'function_declaration',
      'function_expression',
      'arrow_function',
      'method_definition',
    ],
    declarations: [
      'function_declaration',
      'class_declaration',
      'method_definition',
      'variable_declarator',
      'assignment_expression',
      'interface_declaration',
      'type_alias_declaration',
    ],
  },
  declaredBy,
  isPrivate: (name) => name.startsWith('_'),
  findImports,
  standsForFolder: isIndex,
  tests: javascriptTests,
  patches: javascriptPatches,
  searchTerms({ path }) {
    const name = posix.basename(withoutIndex(path).replace(/\/(src|lib)$/, ''));
    return isIndex(path) ? [name, folderName(path), 'index', "..'", "../'", '.."', '../"'] : [name];
  },
  loads: ({ imports }, from, { path }) =>
    imports.some((specifier) => resolvesTo(specifier, from, path)),
  followMove,
  testFramework:
    /^(node:test|vitest|@jest\/globals|chai|sinon|ava|tape|mocha|should|expect|supertest)$/,
  assertLibrary: /^(node:)?assert(\/strict)?$/,
};

function declaredBy(node: Node, isLocal: boolean): Node[] {
  const left = node.childForFieldName('left');
  if (left) return !isLocal || left.text.startsWith('this.') ? fieldsOf(left, 'property') : [];
  return isLocal ? [] : fieldsOf(node, 'name').filter(({ type }) => type.endsWith('identifier'));
}

function findImports(root: Node): string[] {
  const statements = nodesOf(root, [
    'import_statement',
    'export_statement',
    'import_require_clause',
  ]);
  const calls = nodesOf(root, 'call_expression').filter((call) =>
    LOADING_CALL.test(call.childForFieldName('function')?.text ?? ''),
  );
  const sources = [
    ...statements.map((statement) => statement.childForFieldName('source')),
    ...calls.map((call) => call.childForFieldName('arguments')?.namedChild(0)),
  ];
  return sources.flatMap((source) =>
    source?.type.endsWith('string') ? source.text.slice(1, -1) : [],
  );
}

function isFromOutside(name: string, code: string): boolean {
  const namesPackage = new RegExp(`\\b${name} (= require\\(|from )['"]\\w`);
  const isMoreThanCalled = new RegExp(`\\.${name}\\b|\\b${name}\\b(?!\\()`);
  const isGlobal = name in globalThis || name === 'require';
  return namesPackage.test(code) || (isGlobal && !isMoreThanCalled.test(code));
}
