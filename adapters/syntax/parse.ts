import type { Node } from '@vscode/tree-sitter-wasm';
import {
  type Declaration,
  fieldsOf,
  isWithin,
  nodesOf,
  type References,
  type SourceFile,
  type Span,
  type Syntax,
  spanOf,
  type Token,
} from './syntax.ts';
import { withFileTree } from './tree-sitter.ts';

/** A longer file is generated or minified. It is read as if it were empty. */
const MAX_LENGTH = 2 ** 21;

export function parseWith(syntax: Syntax, path: string, text: string): Promise<SourceFile> {
  const parsed = text.length > MAX_LENGTH ? '' : text;
  return withFileTree(path, parsed, (root) => ({
    path,
    text,
    ...readTree(syntax, root),
  }));
}

function readTree(syntax: Syntax, root: Node): Omit<SourceFile, 'path' | 'text'> {
  const { nodes } = syntax;
  const names = nodesOf(root, nodes.names).map(tokenOf);
  const strings = nodesOf(root, nodes.strings).map(tokenOf);
  const comments = [...nodesOf(root, nodes.comments), ...(syntax.findDocumentation?.(root) ?? [])];
  const inline = syntax.findInlineTests?.(root) ?? { inlineTests: [], scopeEnds: new Map() };
  const moduleNames = (syntax.findModuleNames?.(root) ?? []).map(spanOf);
  const isInTest = (span: Span): boolean => isWithin(span, inline.inlineTests);
  const isInCode = (span: Span): boolean => !isInTest(span) && !isWithin(span, moduleNames);
  return {
    names,
    strings,
    comments: comments.map(spanOf),
    declarations: findDeclarations(syntax, root).filter(isInCode),
    ...inline,
    ofTests: referencesOf(names.filter(isInTest), strings.filter(isInTest), []),
    ofCode: referencesOf(
      names.filter(isInCode),
      strings.filter(isInCode),
      syntax.findImports(root),
    ),
  };
}

function findDeclarations(syntax: Syntax, root: Node): Declaration[] {
  return declaredNames(syntax, root).map(({ name, node }) => ({
    ...spanOf(node),
    name,
    kind: node.type,
    isPrivate: syntax.isPrivate(name, node),
  }));
}

/** What other files can name, each with the node that declares it. */
export function declaredNames(syntax: Syntax, root: Node): { name: string; node: Node }[] {
  const functions = nodesOf(root, syntax.nodes.functions).map(spanOf);
  return nodesOf(root, syntax.nodes.declarations).flatMap((node) => {
    const span = spanOf(node);
    const isLocal = functions.some(({ start, end }) => start < span.start && span.end <= end);
    const names = syntax.declaredBy?.(node, isLocal) ?? (isLocal ? [] : fieldsOf(node, 'name'));
    return names.map(({ text: name }) => ({ name, node }));
  });
}

function referencesOf(names: Token[], strings: Token[], imports: string[]): References {
  return {
    names: new Set(names.map(({ text }) => text)),
    strings: strings.map(({ text }) => text),
    imports,
  };
}

function tokenOf(node: Node): Token {
  return { ...spanOf(node), text: node.text };
}
