import type { Node } from '@vscode/tree-sitter-wasm';
import type { Check, TestSyntax } from '../../syntax/checks.ts';
import {
  argumentsOf,
  asCode,
  checkOfCall,
  childrenOf,
  fieldText,
  holdsLine,
} from '../../syntax/checks.ts';
import { nodesOf } from '../../syntax/syntax.ts';

const FAILS = /^t\.(Error|Fatal|Fail)/;
const HELPER = /^(assert|check|require|expect)\w*(\.\w+)?$/;

export const goTests: TestSyntax = {
  nodes: {
    blocks: ['block', 'statement_list'],
    loops: ['for_statement'],
    lists: ['literal_value'],
  },
  nameOf: (node) => fieldText(node, 'name').match(/^Test.*/)?.[0],

  innerTitlesIn: (body) =>
    nodesOf(body, ['call_expression'])
      .filter((call) => fieldText(call, 'function') === 't.Run')
      .flatMap((call) => childrenOf(call.childForFieldName('arguments')).slice(0, 1))
      .filter(({ type }) => type.endsWith('string_literal')),

  readCheck(statement, line) {
    if (statement.type === 'if_statement') return readCondition(statement);
    const [call] = statement.type === 'expression_statement' ? childrenOf(statement) : [];
    const name = fieldText(call, 'function');
    // Another subtest is left out whole, with its title.
    if (name === 't.Run') return holdsLine(statement, line) ? undefined : {};
    if (!call || !(HELPER.test(name) || FAILS.test(name))) return undefined;
    const [, step] = childrenOf(call.childForFieldName('arguments'));
    if (/NoErr/.test(name) && step?.type === 'call_expression')
      return { subject: step.text, expected: 'no error', step: step.text };
    // testify takes the expected value first. A project's own helpers have no rule.
    const values = argumentsOf(call).slice(1, /Equal/.test(name) ? 3 : 2);
    const check = /^(assert|require)\./.test(name) ? checkOfCall(name, values.reverse()) : {};
    return { ...check, subject: check.subject && logged(check.subject) };
  },
};

/** An "if" that fails the test. It expects the opposite of its condition. */
function readCondition(statement: Node): Check | undefined {
  const condition = statement.childForFieldName('condition');
  const action = fieldText(statement, 'consequence').slice(1).trim();
  if (!condition || !FAILS.test(action)) return undefined;
  const { subject, expected } = negate(condition);
  const initializer = statement.childForFieldName('initializer');
  return {
    subject: [initializer?.text, subject && logged(subject)].filter(Boolean).join('; '),
    expected,
    step: condition.text === 'err != nil' ? fieldText(initializer, 'right') : undefined,
  };
}

/** In Go, a value that is not used is no statement. */
function logged(value: string): string {
  return `t.Log(${value})`;
}

function negate(condition: Node): Check {
  const operator = fieldText(condition, 'operator');
  if (operator === '!') return { subject: fieldText(condition, 'operand'), expected: 'true' };
  if (operator !== '!=' && operator !== '==') return { subject: condition.text, expected: 'false' };
  const sides = [fieldText(condition, 'left'), fieldText(condition, 'right')];
  const [subject, other = ''] = /^(\w+\.)?(want|exp)/.test(sides[0] ?? '')
    ? sides.reverse()
    : sides;
  return { subject, expected: (operator === '==' ? 'anything but ' : '') + asCode(other) };
}
