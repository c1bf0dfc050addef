import type { Node } from '@vscode/tree-sitter-wasm';
import { declaredNames } from './parse.ts';
import { isWithin, nodesOf, replaceSpans, type Span, type Syntax, spanOf } from './syntax.ts';
import { withFileTree } from './tree-sitter.ts';

/** Something that other files can name. */
export interface Member {
  name: string;
  /** The class or type that it belongs to, or nothing. */
  owner: string;
  /** Its declaration on one line, with no body or value. */
  signature: string;
  isPrivate: boolean;
}

export interface NamedTest extends Span {
  name: string;
}

/** What a file offers, and the tests that it holds. */
export interface Outline {
  members: Member[];
  /** Every name that it declares, the local ones too. */
  ownNames: Set<string>;
  tests: NamedTest[];
}

/** What may stand before a declaration on its line, such as "export const" or "public int". */
const MODIFIERS = /[\w<>[\] ]*$/;

export function readOutline(syntax: Syntax, path: string, text: string): Promise<Outline> {
  return withFileTree(path, text, (root) => ({
    members: membersOf(syntax, root, text),
    ownNames: new Set(
      nodesOf(root, syntax.nodes.declarations).flatMap((node) => {
        const name = node.childForFieldName('name') ?? node.childForFieldName('left');
        return name ? [name.text] : [];
      }),
    ),
    tests: nodesOf(root, syntax.nodes.functions).flatMap((node) => {
      const name = syntax.tests.nameOf(node);
      const start = (decoratorsOf(node)[0] ?? node).startIndex;
      return name ? [{ name, start, end: node.endIndex }] : [];
    }),
  }));
}

function membersOf(syntax: Syntax, root: Node, text: string): Member[] {
  const inlineTests = syntax.findInlineTests?.(root).inlineTests ?? [];
  return declaredNames(syntax, root)
    .filter(({ node }) => !isWithin(spanOf(node), inlineTests))
    .map(({ name, node }) => ({
      name,
      owner: ownerOf(syntax, node),
      signature: signatureOf(syntax, node, text),
      isPrivate: syntax.isPrivate(name, node),
    }));
}

function ownerOf(syntax: Syntax, { parent }: Node): string {
  if (!parent) return '';
  const type = parent.childForFieldName('body') && parent.childForFieldName('type');
  const name = parent.childForFieldName('name') ?? type;
  const isOwner = name && !syntax.nodes.functions.includes(parent.type);
  return isOwner ? name.text : ownerOf(syntax, parent);
}

function signatureOf(syntax: Syntax, node: Node, text: string): string {
  const before = text.slice(text.lastIndexOf('\n', node.startIndex) + 1, node.startIndex);
  const decorators = decoratorsOf(node).map((decorator) => `${decorator.text} `);
  return `${decorators.join('')}${before.match(MODIFIERS)?.[0]}${headOf(syntax, node)}`
    .replace(/\s+/g, ' ')
    .replace(/(?<=[([]) |,? (?=[)\]])/g, '')
    .replace(/ ?(=>|[=:;])? ?$/, '')
    .trim();
}

/** A declaration's text up to its body or value, less its comments. */
function headOf(syntax: Syntax, node: Node): string {
  const value = node.childForFieldName('value') ?? node.childForFieldName('right');
  const isFunction = value !== null && syntax.nodes.functions.includes(value.type);
  const rest = (isFunction ? value : node).childForFieldName('body') ?? value;
  const start = node.startIndex;
  const end = rest?.startIndex ?? node.endIndex;
  const comments = nodesOf(node, syntax.nodes.comments)
    .map(spanOf)
    .filter((span) => span.end <= end)
    .map((span) => ({ start: span.start - start, end: span.end - start, text: '' }));
  const head = replaceSpans(node.text.slice(0, end - start), comments);
  return rest ? head : head.replace(/\s*\{\s*\n[\s\S]*/, '');
}

function decoratorsOf({ previousNamedSibling: previous }: Node): Node[] {
  return previous?.type === 'decorator' ? [...decoratorsOf(previous), previous] : [];
}
