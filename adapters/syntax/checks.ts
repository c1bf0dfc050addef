import type { Node } from '@vscode/tree-sitter-wasm';

/** A statement of a test that checks something. Without a subject, its form is not known. */
export interface Check {
  /** The code whose result it looks at. */
  subject?: string;
  /** What that should be: words, with any code in backticks. */
  expected?: string;
  /** For a check that some step gave no error: that step, which later ones may rest on. */
  step?: string;
}

/** How a language's tests are written. */
export interface TestSyntax {
  /** The grammar's names for its nodes. */
  nodes: Record<'blocks' | 'loops' | 'lists', string[]> & {
    /** What holds tests and declarations, beside a block and the file. */
    scopes?: string[];
  };
  /** The name or title of the test that this function is, if it is one. */
  nameOf(node: Node): string | undefined;
  /** The node that holds that title, if it is not the function's name. */
  titleOf?(test: Node): Node | undefined;
  /** The test with what is written around it, if that gives it values or changes how it runs. */
  frameOf?(test: Node): Node | undefined;
  /** Matches such a frame if it runs the test for each row of a table. */
  takesRows?: RegExp;
  /** What in such a frame gives titles to the rows. */
  rowTitlesIn?(frame: Node): Node[];
  /** Matches a statement that runs before each test beside it. */
  setUp?: RegExp;
  /** The values of a test's class, which the helpers that it inherits may go by. */
  settingsOf?(test: Node): Node[];
  /** Matches a step that may go by those values. By default, a call of such a helper. */
  usesSettings?: RegExp;
  /** The strings that give titles to the parts of a test. */
  innerTitlesIn?(body: Node): Node[];
  /** Undefined if the statement is no check. `line` is the one that failed. */
  readCheck(statement: Node, line: number): Check | undefined;
}

/** What an assertion with one argument expects, by the end of its name. */
const EXPECTED_BY_NAME: [RegExp, string][] = [
  [/(NotThrows?(Async)?|NotReject|NoError|ifError)$/i, 'no error'],
  [/(throws(Async)?|rejects)$/i, 'an error'],
  [/Not(Null|None|Nil)$/i, 'a value'],
  [/(false|falsy|notOk)$/i, 'false'],
  [/(true|truthy|\bok|^assert)$/i, 'true'],
  [/(Null|None|Nil)$/i, 'no value'],
];
const EQUALITY =
  /(?<!not_?|not(Strict|Deep|DeepStrict))(equals?(Values)?|\bis|assertIs|\bsame|_eq)$/i;

export function asCode(text: string): string {
  return `\x60${text.replace(/\s*\n\s*/g, ' ')}\x60`;
}

/** For an assertion that is a call. Its arguments come with the actual value first. */
export function checkOfCall(name: string, [subject, other]: string[]): Check {
  if (EQUALITY.test(name) && other !== undefined) return { subject, expected: asCode(other) };
  const expected = EXPECTED_BY_NAME.find(([pattern]) => pattern.test(name))?.[1];
  return expected ? { subject, expected } : {};
}

export function childrenOf(node: Node | null | undefined): Node[] {
  const children = node?.namedChildren.filter((child) => child !== null) ?? [];
  return children.filter(({ type }) => !type.endsWith('comment'));
}

export function argumentsOf(call: Node): string[] {
  return childrenOf(call.childForFieldName('arguments')).map(({ text }) => text);
}

export function fieldText(node: Node | null | undefined, name: string): string {
  return node?.childForFieldName(name)?.text ?? '';
}

/** Lines count from 1. */
export function holdsLine(node: Node, line: number): boolean {
  return node.startPosition.row < line && line <= node.endPosition.row + 1;
}
