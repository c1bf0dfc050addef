import type { Node } from '@vscode/tree-sitter-wasm';
import type { TestSyntax } from '../../syntax/checks.ts';
import { checkOfCall, childrenOf, fieldText } from '../../syntax/checks.ts';

export const rustTests: TestSyntax = {
  nodes: { blocks: ['block'], loops: ['for_expression'], lists: ['array_expression'] },
  nameOf: (node) =>
    node.previousNamedSibling?.type === 'attribute_item' ? fieldText(node, 'name') : undefined,

  readCheck(statement) {
    const [call] = statement.type === 'macro_invocation' ? [statement] : childrenOf(statement);
    const name = fieldText(call, 'macro');
    if (!call || !name.startsWith('assert')) return undefined;
    const values = splitArguments(childrenOf(call).at(-1));
    const isExpectedFirst =
      name === 'assert_eq' && /^([\d"'[-]|Some\(|Ok\(|Err\(|None$)/.test(values[0] ?? '');
    return checkOfCall(name, isExpectedFirst ? values.slice(0, 2).reverse() : values);
  },
};

/** A macro's arguments are bare tokens, in which only brackets nest. */
function splitArguments(tokens: Node | undefined): string[] {
  if (!tokens) return [];
  const marks = tokens.children.filter(
    (token, index, all) => token?.type === ',' || index % (all.length - 1) === 0,
  );
  const offsets = marks.map((mark) => (mark?.startIndex ?? 0) - tokens.startIndex);
  return offsets
    .slice(1)
    .map((end, index) => tokens.text.slice((offsets[index] ?? 0) + 1, end).trim());
}
