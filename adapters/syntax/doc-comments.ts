import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf } from './checks.ts';
import { declaredNames } from './parse.ts';
import { nodesOf, type Syntax } from './syntax.ts';
import { withFileTree } from './tree-sitter.ts';

export interface DocComment {
  name: string;
  /** Without the marks that make it a comment. */
  text: string;
}

/** What may stand between a comment and its declaration: a line break, decorators and modifiers. */
const NOTHING_BETWEEN = /^[ \t]*\r?\n?(?:[ \t]*(?:@|#\[).*\r?\n)*[\w \t<>[\]]*$/;
const MARKS = /^\s*(?:\/\*+|\*+(?!\/)|\/\/[/!]?|#:?) ?|\s*\*+\/$/g;
const QUOTES = /^\w?("{3}|'{3}|["'])|("{3}|'{3}|["'])$/g;

/** The docstring of each public name in a file, or else the comments right above it. */
export function readDocComments(syntax: Syntax, path: string, text: string): Promise<DocComment[]> {
  return withFileTree(path, text, (root) => {
    const comments = nodesOf(root, syntax.nodes.comments);
    return declaredNames(syntax, root)
      .filter(({ name, node }) => !syntax.isPrivate(name, node))
      .map(({ name, node }) => {
        const lines = docstringOf(node) ?? commentsAbove(node, comments, text).flatMap(linesOf);
        return { name, text: lines.join('\n').trim() };
      })
      .filter((comment) => comment.text !== '');
  });
}

/** Those of `comments` that are on lines of their own, right above the node. */
export function commentsAbove(node: Node, comments: Node[], text: string): string[] {
  const above = comments.findLast(({ startIndex }) => startIndex < node.startIndex);
  if (!above || !NOTHING_BETWEEN.test(text.slice(above.endIndex, node.startIndex))) return [];
  const lineStart = text.lastIndexOf('\n', above.startIndex) + 1;
  if (text.slice(lineStart, above.startIndex).trim() !== '') return [];
  return [...commentsAbove(above, comments, text), above.text.trimEnd()];
}

export function isDocstring(statement: Node): boolean {
  return statement.type === 'expression_statement' && childrenOf(statement)[0]?.type === 'string';
}

function docstringOf(declaration: Node): string[] | undefined {
  const [first] = childrenOf(declaration.childForFieldName('body'));
  if (!first || !isDocstring(first)) return undefined;
  const margin = new RegExp(`^ {0,${first.startPosition.column}}`, 'gm');
  return first.text.replace(QUOTES, '').replace(margin, '').split('\n');
}

function linesOf(comment: string): string[] {
  return comment.split('\n').map((line) => line.replace(MARKS, ''));
}
