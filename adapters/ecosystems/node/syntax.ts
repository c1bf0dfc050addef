import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import { differingParts, type Move, type MovedTest } from '../../syntax/moves.ts';
import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import {
  endsWithPath,
  fieldsOf,
  fileStem,
  folderName,
  nodesOf,
  type Syntax,
} from '../../syntax/syntax.ts';
import { anyOf } from '../../text/regexp.ts';
import { javascriptTests } from './test-syntax.ts';

const LOADING_CALL = /^(require|import|require\.resolve|(jest|vi)\.\w+)$/;

const javascriptPatches: PatchSyntax = {
  nodes: {
    literals: ['string', 'number'],
    wrappers: ['parenthesized_expression', 'array'],
    cases: ['switch_case'],
    comparisons: ['binary_expression'],
    arguments: 'arguments',
  },
  prints: /\b(console\.(log|debug|dir|trace|table)|process\.stdout\.write)\(/,
  debugs: /^\s*debugger\b/,
  touchesTests: anyOf(
    /\bNODE_ENV\s*[!=]==?\s*['"]test['"]/,
    /\benv(\.|\[['"])(JEST_WORKER_ID|VITEST\w*|NODE_TEST_CONTEXT|MOCHA_WORKER_ID|AVA_PATH)\b/,
    /\btypeof\s+(global(This)?\.)?(jest|vi|describe|it|expect)\s*[!=]==?/,
    /\bglobal(This)?\.(expect|assert|describe|it|test)\s*=[^=]/,
    /(\bassert|require\(['"](node:)?assert(\/strict)?['"]\))\.\w+\s*=[^=]/,
    /\b(argv|execArgv|stack)\b.*(mocha|jest|vitest|\.test\.|\.spec\.|--test)/,
  ),
};

const EXTENSION = /\.[cm]?[jt]sx?$/;

/** What stands for the project's own folders in an import, such as "@/", "~/" or "#". */
const ALIAS = /^([@~#]\/|#|@[\w-]+\/)/;
const QUOTED_PATH = /(?<=['"`])[\w@~#.][\w@~./-]*(?=['"`])/g;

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

function isIndex(path: string): boolean {
  return fileStem(path) === 'index';
}

/** The path by which a file is imported: its folder's, for an index. */
function withoutIndex(path: string): string {
  return isIndex(path) ? posix.dirname(path) : path.replace(EXTENSION, '');
}

function resolvesTo(specifier: string, from: string, target: string): boolean {
  if (specifier.startsWith('.')) {
    const path = posix.join(posix.dirname(from), specifier).replace(/\/$/, '');
    return withoutIndex(path) === withoutIndex(target);
  }
  // An alias, or a package of the same workspace, is known by the end of its path.
  const module = withoutIndex(target).replace(/\/(src|lib)$/, '');
  return endsWithPath(module, withoutIndex(specifier.replace(ALIAS, '')));
}

function followMove(text: string, move: Move, test: MovedTest): string {
  return text.replace(QUOTED_PATH, (specifier) => {
    const [from, to] = [writtenAs(specifier, move.from, move), writtenAs(specifier, move.to, move)];
    if (/^\.\.?(\/|$)/.test(specifier) && resolvesTo(specifier, test.from, move.from))
      return posix.relative(posix.dirname(test.from), to).replace(/^(?!\.\.?(\/|$))/, './');
    const { old, now } = differingParts(from, to);
    const [oldEnd, newEnd] = [`/${old.join('/')}`, `/${now.join('/')}`];
    const isOld = specifier.endsWith(oldEnd) && resolvesTo(specifier, test.from, move.from);
    return isOld ? specifier.slice(0, -oldEnd.length) + newEnd : specifier;
  });
}

/** A path in the manner of `specifier`: with no extension, its own, or that of its built file. */
function writtenAs(specifier: string, path: string, move: Move): string {
  const [extension] = specifier.match(EXTENSION) ?? [];
  if (!extension) return withoutIndex(path);
  return move.from.endsWith(extension) ? path : path.replace(EXTENSION, extension);
}
