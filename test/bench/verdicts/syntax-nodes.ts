import type { Node } from '@vscode/tree-sitter-wasm';

/** A node and all that lie below it. */
export function syntaxNodes(node: Node): Node[] {
  return [node, ...node.children.flatMap((child) => (child ? syntaxNodes(child) : []))];
}
