import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf, fieldText } from '../../syntax/checks.ts';
import type { Move, MovedTest } from '../../syntax/moves.ts';
import type { PatchSyntax } from '../../syntax/patch-syntax.ts';
import {
  endsWithPath,
  fieldsOf,
  fileStem,
  nodesOf,
  type References,
  type SourceFile,
  type Syntax,
} from '../../syntax/syntax.ts';
import { anyOf } from '../../text/regexp.ts';
import { rubyTests } from './test-syntax.ts';

const LOADS = /^(require|require_relative|require_dependency|load|autoload)$/;
const REQUIRE = /(\brequire(_relative)?[ (]+["'])([^"'#]+)(?=["'])/g;
const VISIBILITY = /^(private|protected|public)$/;

const rubyPatches: PatchSyntax = {
  nodes: {
    literals: ['string', 'integer', 'float'],
    wrappers: ['parenthesized_statements', 'array'],
    cases: ['pattern'],
    comparisons: ['binary'],
    arguments: 'argument_list',
  },
  prints: /^\s*(puts|pp?|print)[ (](?!\s*[=+<|-])/,
  debugs: /\bbinding\.(pry|irb|break)\b|^\s*(byebug|debugger)\s*$/,
  touchesTests: anyOf(
    /\bdefined\?[ (]*(::)?(RSpec|Minitest)\b/,
    /^\s*(class|module) (::)?(RSpec|Minitest)\b/,
    /\bRails\.env\.test\?/,
  ),
};

export const rubySyntax: Syntax = {
  languages: ['ruby'],
  nodes: {
    names: ['identifier', 'constant'],
    strings: ['string_content', 'heredoc_content'],
    comments: ['comment'],
    functions: ['method', 'singleton_method', 'do_block', 'block'],
    declarations: ['method', 'singleton_method', 'class', 'module', 'assignment'],
  },
  declaredBy,
  isPrivate,
  findImports,
  // Users may require any file of a gem's lib, and Rails loads all of app.
  isPublic: ({ path }) => /(^|\/)(lib|app)\//.test(path) && !/(^|\/)(spec|test)\//.test(path),
  searchTerms: ({ path }) => [fileStem(path), constantOf(path)],
  loads,
  followMove,
  tests: rubyTests,
  patches: rubyPatches,
  testFramework: /^(rspec|minitest|test\/unit|(spec|test|rails)_helper)(\/|$)/,
};

function declaredBy(node: Node, isLocal: boolean): Node[] {
  if (isLocal) return [];
  if (node.type === 'assignment')
    return fieldsOf(node, 'left').filter(({ type }) => type === 'constant');
  return fieldsOf(node, 'name').map((name) => name.childForFieldName('name') ?? name);
}

/** A method is private after the word `private`, on its line or on a line of its own. */
function isPrivate(_: string, declaration: Node): boolean {
  if (declaration.type !== 'method') return false;
  const { parent, startIndex } = declaration;
  if (parent?.type === 'argument_list') return fieldText(parent.parent, 'method') === 'private';
  const word = childrenOf(parent).findLast(
    (one) => one.startIndex < startIndex && one.type === 'identifier' && VISIBILITY.test(one.text),
  );
  return word !== undefined && word.text !== 'public';
}

/** One that is relative to its file starts with "./". */
function findImports(root: Node): string[] {
  return nodesOf(root, 'call').flatMap((call) => {
    const method = fieldText(call, 'method');
    const list = LOADS.test(method) ? call.childForFieldName('arguments') : null;
    const name = list && nodesOf(list, 'string_content')[0]?.text;
    if (!name) return [];
    return method === 'require_relative' ? `./${name}` : name;
  });
}

/** Rails loads a file of app when the constant that it is named for is used. */
function loads({ imports, names }: References, from: string, { path }: SourceFile): boolean {
  if (/(^|\/)app\//.test(path) && names.has(constantOf(path))) return true;
  const target = withoutExtension(path);
  return imports.map(withoutExtension).some((name) => {
    const plain = posix.normalize(name).replace(/^(\.\.\/)+/, '');
    if (!name.startsWith('.')) return endsWithPath(target, plain);
    return posix.join(from, '..', name) === target || plain === target;
  });
}

function followMove(text: string, move: Move, test: MovedTest): string {
  const [old, now] = [withoutExtension(move.from), withoutExtension(move.to)];
  const onLoadPath = (path: string): string => path.replace(/^(.*?\/)?lib\//, '');
  return text.replace(REQUIRE, (whole, start: string, isRelative: string, written: string) => {
    const name = withoutExtension(written);
    if (!isRelative) return name === onLoadPath(old) ? start + onLoadPath(now) : whole;
    const isMoved = posix.join(test.from, '..', name) === old;
    return isMoved ? start + posix.relative(posix.dirname(test.to), now) : whole;
  });
}

function withoutExtension(path: string): string {
  return path.replace(/\.rb$/, '');
}

function constantOf(path: string): string {
  return fileStem(path).replace(/(?:^|_)(\w)/g, (_, letter: string) => letter.toUpperCase());
}
