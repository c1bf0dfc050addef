import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import {
  argumentsOf,
  asCode,
  type Check,
  checkOfCall,
  childrenOf,
  fieldText,
  type TestSyntax,
} from '../../syntax/checks.ts';
import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import {
  type Doc,
  endsWithPath,
  fieldsOf,
  fileStem,
  nodesOf,
  type SourceFile,
  type Syntax,
} from '../../syntax/syntax.ts';
import { parentsOf } from '../../system/folders.ts';
import { anyOf } from '../../text/regexp.ts';
import { followMove, modulePath } from './modules.ts';

const pythonPatches: PatchSyntax = {
  nodes: {
    literals: ['string', 'integer', 'float'],
    wrappers: ['parenthesized_expression', 'tuple', 'list', 'set', 'union_pattern'],
    cases: ['case_pattern'],
    comparisons: ['comparison_operator'],
    arguments: 'argument_list',
  },
  prints: /(^|[\s:])(p?print|pprint\.pprint|traceback\.print_\w+)\(/,
  debugs: /(^|[\s;])(breakpoint|i?pdb\.set_trace)\(\)/,
  touchesTests: anyOf(
    /\bPYTEST_(CURRENT_TEST|VERSION)\b/,
    /['"](pytest|unittest)['"]\s+(not\s+)?in\s+sys\.(modules|argv)/,
    /\bsys\.modules(\.get\(|\[)['"](pytest|unittest)/,
    /\b(TestCase\.(assert|fail)\w*|pytest\.\w+)\s*=[^=]/,
    /^\s*(def pytest_\w+\(|(from|import) _pytest\b)/,
  ),
};

const pythonTests: TestSyntax = {
  nodes: { blocks: ['block'], loops: ['for_statement'], lists: ['list', 'tuple', 'dictionary'] },
  nameOf: (node) => fieldText(node, 'name').match(/^test.*/)?.[0],
  frameOf: ({ parent }) => (parent?.type === 'decorated_definition' ? parent : undefined),
  takesRows: /^@.*\bparametrize\(/m,
  rowTitlesIn: (frame) =>
    childrenOf(frame)
      .filter(({ type }) => type === 'decorator')
      .flatMap((decorator) => nodesOf(decorator, 'keyword_argument'))
      .filter((argument) => fieldText(argument, 'name') === 'ids'),
  setUp: /^(@.*\n\s*)*(async )?def (setUp|asyncSetUp|setup_)|^@.*\bautouse=True/,

  settingsOf(test) {
    const body = (test.parent?.type === 'decorated_definition' ? test.parent : test).parent;
    if (body?.parent?.type !== 'class_definition') return [];
    return childrenOf(body).filter(({ text }) => /^(?!maxDiff)\w+ = .{1,80}$/.test(text));
  },

  readCheck(statement) {
    const [first] = childrenOf(statement);
    if (!first) return undefined;
    if (statement.type === 'assert_statement') return readAssertion(first);
    if (statement.type === 'with_statement') return readRaises(statement, first.text);
    const name = first.type === 'call' ? fieldText(first, 'function') : '';
    return /\b(assert\w+|raises|fail)$/.test(name)
      ? checkOfCall(name, argumentsOf(first))
      : undefined;
  },
};

export const pythonSyntax: Syntax = {
  languages: ['python'],
  nodes: {
    names: ['identifier'],
    strings: ['string_content'],
    comments: ['comment'],
    functions: ['function_definition'],
    declarations: ['function_definition', 'class_definition', 'assignment'],
  },
  declaredBy,
  isPrivate: (name) => name.startsWith('_') && !name.endsWith('__'),
  findImports: (root) => [...findStatementImports(root), ...findPlugins(root)],

  findDocumentation(root) {
    return nodesOf(root, 'string').filter(({ parent }) => parent?.type === 'expression_statement');
  },

  doctests: { marker: '>>>', findDocs },
  isPublic,
  standsForFolder: (path) => fileStem(path) === '__init__',
  tests: pythonTests,
  patches: pythonPatches,
  searchTerms: ({ path }) => [posix.basename(modulePath(path))],
  loads: ({ imports }, from, { path }) =>
    imports.some((name) => isModule(name, from, modulePath(path))),
  followMove,
  testFramework: /^(pytest|unittest|hypothesis|mock|nose)(\.|$)/,
};

function declaredBy(node: Node, isLocal: boolean): Node[] {
  const left = node.childForFieldName('left');
  if (left?.type === 'attribute' && left.text.startsWith('self.'))
    return fieldsOf(left, 'attribute');
  if (isLocal) return [];
  return left?.type === 'identifier' ? [left] : fieldsOf(node, 'name');
}

/** "from a import b" gives "a" and "a.b", since b may be a module. */
function findStatementImports(root: Node): string[] {
  return nodesOf(root, ['import_statement', 'import_from_statement']).flatMap((statement) => {
    const names = fieldsOf(statement, 'name').map(
      (name) => (name.childForFieldName('name') ?? name).text,
    );
    const module = statement.childForFieldName('module_name')?.text;
    if (!module) return names;
    const prefix = module.endsWith('.') ? module : `${module}.`;
    return [module, ...names.map((name) => prefix + name)];
  });
}

function findPlugins(root: Node): string[] {
  const lists = nodesOf(root, 'assignment').filter(
    (one) => one.childForFieldName('left')?.text === 'pytest_plugins',
  );
  return lists.flatMap((list) => nodesOf(list, 'string_content')).map(({ text }) => text);
}

function findDocs(root: Node): Doc[] {
  const definitions = nodesOf(root, ['function_definition', 'class_definition']);
  return [root, ...definitions].flatMap((node) => {
    const body = node.childForFieldName('body') ?? node;
    const first = body.namedChildren.find((child) => child?.type !== 'comment');
    if (!first) return [];
    const isDoc = first.type === 'expression_statement' && first.firstChild?.type === 'string';
    const { startIndex: start, endIndex, startPosition } = first;
    const sharesLine = node !== root && startPosition.row === node.startPosition.row;
    const separator = sharesLine ? '; ' : `\n${' '.repeat(startPosition.column)}`;
    return { item: qualifiedName(node), start, end: isDoc ? endIndex : start, separator };
  });
}

function qualifiedName(node: Node): string {
  const outer = node.parent ? qualifiedName(node.parent) : '';
  return node.type.endsWith('_definition') && node.childForFieldName('name')
    ? `${outer}.${node.childForFieldName('name')?.text}`
    : outer;
}

/** It is a module of a package, and no part of its name is private. A package of helpers is not. */
function isPublic({ path }: SourceFile, paths: string[]): boolean {
  const top = parentsOf(path).find((folder) => paths.includes(`${folder}/__init__.py`));
  return top !== undefined && !/(^|[/_])test/.test(top) && !modulePath(path).includes('/_');
}

/** Importing a module also loads each package above it. */
function isModule(imported: string, from: string, module: string): boolean {
  const dots = imported.match(/^\.*/)?.[0].length ?? 0;
  const parts = imported.slice(dots).split('.');
  const paths = parts.map((_, index) => parts.slice(0, index + 1).join('/'));
  if (dots === 0) return paths.some((path) => endsWithPath(module, path));
  const base = posix.join(from, '../'.repeat(dots));
  return paths.some((path) => posix.join(base, path, '.').replace(/\/$/, '') === module);
}

function readAssertion(condition: Node): Check {
  const [left, right, more] = childrenOf(condition).map(({ text }) => text);
  if (condition.type === 'not_operator') return { subject: left, expected: 'false' };
  const operator = fieldText(condition, 'operators');
  if (left && right && operator === 'is' && !/^(None|True|False)$/.test(right))
    return { subject: left, expected: `the same object as ${asCode(right)}` };
  if (left && right && !more && ['==', 'is'].includes(operator))
    return { subject: left, expected: asCode(right) };
  if (left && operator === 'in') return { subject: right, expected: `it holds ${asCode(left)}` };
  return { subject: condition.text, expected: 'true' };
}

/** One that keeps the error in a variable is a step towards later checks, and stays as it is. */
function readRaises(statement: Node, clause: string): Check | undefined {
  const [, kind, what] =
    clause.match(/^(?:pytest\.|self\.assert)(raises|warns)\w*\((.*)\)$/is) ?? [];
  const body = statement.childForFieldName('body');
  if (!kind || !what || !body) return undefined;
  const subject = body.text.replaceAll(
    `\n${' '.repeat(body.startPosition.column - statement.startPosition.column)}`,
    '\n',
  );
  return { subject, expected: `it ${kind.toLowerCase()} ${asCode(what)}` };
}
