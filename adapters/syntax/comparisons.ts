import type { Node } from '@vscode/tree-sitter-wasm';
import { childrenOf } from './checks.ts';
import type { PatchSyntax } from './patch-syntax.ts';
import { nodesOf } from './syntax.ts';

const EQUALITY = /^([!=]==?|in|not in)$/;
const COMPARING_CALL =
  /(equals?\w*|\beq|includes|contains|starts_?with|ends_?with|Has(Prefix|Suffix))\s*\(/i;
const QUOTED = /^\w*#*("""|'''|["'\x60])([\s\S]*)\1#*$/;

export interface Literal {
  /** A string comes without its quotes. */
  value: string;
  line: number;
}

/** The literals that code compares something with. */
export function findComparedLiterals({ nodes }: PatchSyntax, root: Node): Literal[] {
  return nodesOf(root, nodes.literals)
    .filter((literal) => isCompared(nodes, literal))
    .map((literal) => ({
      value: literal.text.replace(QUOTED, '$2'),
      line: literal.startPosition.row + 1,
    }));
}

function isCompared(nodes: PatchSyntax['nodes'], node: Node): boolean {
  const { parent } = node;
  if (!parent) return false;
  if (nodes.wrappers.includes(parent.type)) return isCompared(nodes, parent);
  if (nodes.cases.includes(parent.type)) return true;
  if (nodes.comparisons.includes(parent.type))
    return parent.children.some((child) => EQUALITY.test(child?.type ?? ''));
  return isComparingCall(parent.type === nodes.arguments ? parent.parent : parent, nodes);
}

/** Such as name.equals("x"), or "x".equals(name). */
function isComparingCall(node: Node | null, nodes: PatchSyntax['nodes']): boolean {
  const list = childrenOf(node).find(({ type }) => type === nodes.arguments);
  if (!node || !list) return false;
  const callee = node.text.slice(0, list.startIndex - node.startIndex + 1);
  return COMPARING_CALL.test(callee.split('.').at(-1) ?? '');
}
