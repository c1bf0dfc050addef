import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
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
import { followMove, modulePath } from './modules.ts';
import { pythonPatches } from './patch-syntax.ts';
import { pythonTests } from './test-syntax.ts';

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
