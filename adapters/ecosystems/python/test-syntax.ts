import type { Node } from '@vscode/tree-sitter-wasm';
import type { Check, TestSyntax } from '../../syntax/checks.ts';
import { argumentsOf, asCode, checkOfCall, childrenOf, fieldText } from '../../syntax/checks.ts';

export const pythonTests: TestSyntax = {
  nodes: { blocks: ['block'], loops: ['for_statement'], lists: ['list', 'tuple', 'dictionary'] },
  nameOf: (node) => fieldText(node, 'name').match(/^test.*/)?.[0],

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
