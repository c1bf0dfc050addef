import type { Node } from '@vscode/tree-sitter-wasm';
import type { Check, TestSyntax } from '../../syntax/checks.ts';
import { argumentsOf, asCode, checkOfCall, childrenOf, fieldText } from '../../syntax/checks.ts';

const DECLARES_TEST = /^(\w+\.)?(it|test|specify)(\.\w+)*($|[(`])/;
const TAKES_ROWS = /^[\w.]+\.(each|for)\b/;
/** Of node:assert, and of the object that ava and tape give a test. */
const ASSERTION = /^(assert|should|\w{0,3}t)(\.(?!test$)\w+)+$|^assert$|^\w{0,3}t\['\w+'\]$/;
const ASSERTS =
  /^assert|^should|\b(end|plan|pass|fail|is|not|ok|notOk|true|false|truthy|falsy|like|same|snapshot|error|\w*(equals?|match|regex|throws?(Async)?))\b/i;
const SAME_VALUE = /^\.(to(Be|Equal|StrictEqual|MatchInlineSnapshot)|to\.(deep\.)?(equal|eql))$/;

export const javascriptTests: TestSyntax = {
  nodes: {
    blocks: ['statement_block'],
    loops: ['for_statement', 'for_in_statement'],
    lists: ['array'],
  },

  nameOf: (node) => titleOf(node)?.text.slice(1, -1),
  titleOf,
  frameOf(test) {
    const call = test.parent?.parent;
    return call && TAKES_ROWS.test(call.text) ? call : undefined;
  },
  takesRows: TAKES_ROWS,
  setUp: /^(\w+\.)?before(Each|All)?\(/,

  readCheck(statement, line) {
    const calls = chainOf(statement);
    const [first] = calls;
    if (!first || !/^(expression|return)_statement$|^call_expression$/.test(statement.type))
      return undefined;
    const name = fieldText(first, 'function');
    if (name === 'expect') return readExpect(calls);
    if (ASSERTION.test(name) && ASSERTS.test(name)) return readAssertion(name, first);
    const expectations = calls.filter((call) => methodOf(call) === 'expect');
    return expectations.length > 0 ? readRequest(expectations, line) : undefined;
  },
};

function titleOf({ parent }: Node): Node | undefined {
  const call = parent?.type === 'arguments' ? parent.parent : undefined;
  const callee = fieldText(call, 'function');
  const [title] = DECLARES_TEST.test(callee) ? childrenOf(parent) : [];
  return title?.type.endsWith('string') ? title : undefined;
}

/** The calls of a chain such as a().b().c(), in that order. */
function chainOf(statement: Node): Node[] {
  const calls: Node[] = [];
  let [node] = statement.type.endsWith('statement') ? childrenOf(statement) : [statement];
  while (node && /^(call|member|await)_expression$/.test(node.type)) {
    if (node.type === 'call_expression') calls.unshift(node);
    [node] = childrenOf(node);
  }
  return calls;
}

function methodOf(call: Node): string {
  return fieldText(call.childForFieldName('function'), 'property');
}

function readAssertion(name: string, call: Node): Check {
  const [first, ...others] = childrenOf(call.childForFieldName('arguments'));
  const plainName = name.replace(/\['(\w+)'\]$/, '.$1');
  const check = checkOfCall(plainName, [codeOf(first), ...others.map(({ text }) => text)]);
  const [kind] = others.filter(({ type }) => type !== 'string');
  const isOfError = check.expected === 'an error' && kind;
  return isOfError ? { ...check, expected: `an error like ${asCode(kind.text)}` } : check;
}

function readExpect(calls: Node[]): Check {
  const [first, last] = [calls[0], calls.at(-1)];
  if (!first || !last || calls.length === 1) return {};
  const subject = codeOf(childrenOf(first.childForFieldName('arguments'))[0]);
  const matcher = fieldText(last, 'function').slice(first.text.length).trim();
  const [value] = argumentsOf(last);
  if (value && SAME_VALUE.test(matcher)) return { subject, expected: asCode(value) };
  return { subject, expected: asCode(last.text.slice(first.text.length).trim()) };
}

/** supertest's request, which any number of expectations follow. */
function readRequest(expectations: Node[], line: number): Check {
  const failed = expectations.find((call) => call.endPosition.row + 1 >= line) ?? expectations[0];
  const wanted = (failed ? argumentsOf(failed) : []).filter(
    (text) => !/^(done|cb|function\b)|=>/.test(text),
  );
  return {
    subject: fieldText(expectations[0]?.childForFieldName('function'), 'object'),
    expected: wanted.length > 0 ? `a response with ${asCode(wanted.join(', '))}` : undefined,
  };
}

/** A function that is only there to be called by an assertion gives way to its one statement. */
function codeOf(node: Node | undefined): string {
  const body = node?.childForFieldName('body');
  if (!body) return node?.text ?? '';
  if (body.type !== 'statement_block') return body.text;
  return childrenOf(body)
    .map(({ text }) => text)
    .join('\n');
}
