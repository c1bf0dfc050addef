import type { Node } from '@vscode/tree-sitter-wasm';
import {
  argumentsOf,
  asCode,
  type Check,
  checkOfCall,
  childrenOf,
  fieldText,
  type TestSyntax,
} from '../../syntax/checks.ts';
import { nodesOf } from '../../syntax/syntax.ts';
import { ancestorsOf } from '../../syntax/test-file.ts';

const DECLARES_TEST = /^(it|specify|example|scenario|test)$/;
const DEFINES_VALUE = /^(?:(subject)|let)!?(?:\(:(\w+)\))?(?= *(?:\{|do\b))/;
const WRAPS_SUBJECT = /^(expect|_|value|lambda|proc)$/;
const EQUALITY_MATCHER = /^(eq|eql|equal|be)$/;

export const rubyTests: TestSyntax = {
  nodes: { blocks: ['body_statement', 'block_body'], loops: [], lists: ['array', 'hash'] },
  nameOf: (node) =>
    titleOf(node)?.text.slice(1, -1).replace(/#\{/g, '${') ??
    fieldText(node, 'name').match(/^test_.*/)?.[0],
  titleOf,
  setUp: /^(before|setup|let!|def setup)(?!\w)/,
  settingsOf: findValuesUsedBy,
  usesSettings: /./,
  readCheck,
};

/** The `let` and `subject` statements that a test rests on. The nearest of each name counts. */
function findValuesUsedBy(test: Node): Node[] {
  const around = ancestorsOf(test).flatMap(childrenOf);
  const used = new Set([test]);
  for (const user of used) {
    for (const { text } of nodesOf(user, 'identifier')) {
      const name = text === 'is_expected' ? 'subject' : text;
      const value = around.find((one) => one.text.match(DEFINES_VALUE)?.slice(1).includes(name));
      if (value) used.add(value);
    }
  }
  return [...used].slice(1);
}

/** A test is the block of a call such as `it "adds"`. */
function titleOf({ parent }: Node): Node | undefined {
  if (parent?.type !== 'call' || !DECLARES_TEST.test(fieldText(parent, 'method'))) return undefined;
  const [title] = childrenOf(parent.childForFieldName('arguments'));
  return title?.type === 'string' ? title : undefined;
}

function readCheck(statement: Node): Check | undefined {
  if (statement.type !== 'call') return undefined;
  const name = fieldText(statement, 'method');
  const values = argumentsOf(statement);
  const subject = subjectOf(statement.childForFieldName('receiver'));
  if (/^(to|to_not|not_to)$/.test(name)) return readExpectation(statement, subject);
  if (name === 'must_raise') return raising(subject, values);
  if (name === 'assert_raises') return raising(blockOf(statement), values);
  if (name.startsWith('must_') && subject) return checkOfCall(name, [subject, ...values]);
  // Minitest takes the expected value first.
  if (name === 'assert_equal') return checkOfCall(name, values.slice(0, 2).reverse());
  if (name === 'assert' || name === 'assert_nil') return checkOfCall(name, values);
  return /^(assert|refute|wont)(_|$)/.test(name) ? {} : undefined;
}

/** `allow(…).to` and `expect(…).to receive` set a mock up, so later steps rest on them. */
function readExpectation(statement: Node, subject: string | undefined): Check | undefined {
  const [matcher] = childrenOf(statement.childForFieldName('arguments'));
  const isExpectation = /^(expect|is_expected)\b/.test(statement.text);
  if (!matcher || !isExpectation || matcher.text.startsWith('receive')) return undefined;
  if (fieldText(statement, 'method') !== 'to' || matcher.childForFieldName('receiver')) return {};
  const [name, values] = [fieldText(matcher, 'method'), argumentsOf(matcher)];
  if (name === 'raise_error') return raising(subject, values);
  const [value] = values;
  return value && EQUALITY_MATCHER.test(name)
    ? { subject, expected: asCode(values.join(', ')) }
    : {};
}

function raising(subject: string | undefined, values: string[]): Check {
  const error = values.length > 0 ? asCode(values.join(', ')) : 'an error';
  return subject ? { subject, expected: `it raises ${error}` } : {};
}

/** What `expect(…)`, `expect { … }` and their like hold, or else the receiver itself. */
function subjectOf(receiver: Node | null): string | undefined {
  if (!receiver) return undefined;
  if (receiver.text === 'is_expected') return 'subject';
  if (receiver.type === 'lambda') return fieldText(receiver.childForFieldName('body'), 'body');
  if (!WRAPS_SUBJECT.test(fieldText(receiver, 'method')) || receiver.childForFieldName('receiver'))
    return receiver.text;
  return argumentsOf(receiver)[0] ?? blockOf(receiver);
}

function blockOf(call: Node): string {
  return fieldText(call.childForFieldName('block'), 'body');
}
