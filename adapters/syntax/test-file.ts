import type { Node } from '@vscode/tree-sitter-wasm';
import { escapeRegExp } from '../text/regexp.ts';
import { argumentsOf, childrenOf, fieldText, holdsLine } from './checks.ts';
import { commentsAbove, isDocstring } from './doc-comments.ts';
import { nodesOf, type Syntax } from './syntax.ts';

/** Where a title takes a value from a table: "${name}", "$name" or "%s". */
const PLACEHOLDER = /\$\{[^}]*\}|\$[\w.]+|%[sdifjop#]/;
/** A call of a plain function, or of a method of the test's own class. */
const OWN_CALL = /^(?:await )?((?:self\.|this\.)?\w+)!?\(/;

/** A parsed file of tests. */
export class TestFile {
  readonly tests: Node[];
  private readonly patterns: RegExp[];
  private comments?: Node[];
  private helpers?: Set<string>;
  /** By the node's id. A test of a thousand lines is asked for them again and again. */
  private readonly names = new Map<number, string[]>();

  constructor(
    readonly syntax: Syntax,
    readonly root: Node,
    readonly text: string,
    /** The lines that the commit added or changed. */
    private readonly added: Set<number>,
    /** Whether excerpts keep comments. Those of a fix's tests often give the cause away. */
    readonly showsComments = false,
  ) {
    this.tests = nodesOf(root, syntax.nodes.functions).filter((node) => syntax.tests.nameOf(node));
    this.patterns = this.tests.map((test) => patternOf(this.nameOf(test)));
  }

  /** The tests that an id fits best. There are several only if it cannot tell them apart. */
  findByName(id: string): Node[] {
    const named = this.tests.filter((_, index) => this.patterns[index]?.test(id));
    const fitOf = (test: Node): number =>
      [...this.nameOf(test).split(PLACEHOLDER), ...ancestorsOf(test).map(titleOf)]
        .filter((title) => id.includes(title))
        .join('').length;
    const best = Math.max(...named.map(fitOf));
    return named.filter((test) => fitOf(test) === best);
  }

  /**
   * With no line of a test in the trace, the test is found by its name. A parent that runs its
   * subtests is in their traces too, so the lines of the named test come first.
   */
  findByTrace(id: string, lines: number[]): { test: Node; line?: number } | undefined {
    const named = this.findByName(id);
    const outermostLineIn = (some: Node[]): number | undefined =>
      lines.findLast((one) => some.some((test) => holdsLine(test, one)));
    const line = outermostLineIn(named) ?? outermostLineIn(this.tests);
    const test = (line ? this.tests.filter((one) => holdsLine(one, line)) : named).at(-1);
    return test && (line || named.length === 1) ? { test, line } : undefined;
  }

  statementsOf(test: Node): Node[] {
    const { blocks } = this.syntax.tests.nodes;
    const body = test.childForFieldName('body');
    if (!body) return [];
    // An arrow function's body may be a bare expression.
    const own = blocks.includes(body.type) ? childrenOf(body) : [body];
    return own
      .flatMap((node) => (blocks.includes(node.type) ? childrenOf(node) : node))
      .filter((node) => !isDocstring(node));
  }

  commentsAbove(node: Node): string[] {
    this.comments ??= nodesOf(this.root, this.syntax.nodes.comments);
    return commentsAbove(node, this.comments, this.text);
  }

  docstringOf(test: Node): Node[] {
    return childrenOf(test.childForFieldName('body')).slice(0, 1).filter(isDocstring);
  }

  /** Whether it calls one of the project's own functions that check something. */
  callsHelper(statement: Node): boolean {
    this.helpers ??= this.findHelpers();
    return this.helpers.has(calleeOf(statement));
  }

  /** A test with no assertion ends with a call that checks, if the function belongs to the tests. */
  private findHelpers(): Set<string> {
    const { nodes, tests } = this.syntax;
    const declared = nodesOf(this.root, nodes.functions).map((node) => fieldText(node, 'name'));
    const lastCalls = this.tests
      .map((test) => this.statementsOf(test))
      .filter((statements) => !statements.some((one) => tests.readCheck(one, 0)))
      .flatMap((statements) => statements.slice(-1).map(calleeOf));
    return new Set(
      lastCalls.filter((name) => name.includes('.') || (name && declared.includes(name))),
    );
  }

  isNew(node: Node): boolean {
    return linesOf(node).some((line) => this.added.has(line));
  }

  holdsTest(node: Node): boolean {
    return this.tests.some((test) => holds(node, test));
  }

  namesIn(node: Node): string[] {
    const names =
      this.names.get(node.id) ?? nodesOf(node, this.syntax.nodes.names).map(({ text }) => text);
    this.names.set(node.id, names);
    return names;
  }

  stringsIn(node: Node): string[] {
    return nodesOf(node, this.syntax.nodes.strings).map(({ text }) => text);
  }

  private nameOf(test: Node): string {
    return this.syntax.tests.nameOf(test) ?? '';
  }
}

/** In an id, a name may be followed by a subtest's, by parameters, or by a count. */
function patternOf(name: string): RegExp {
  const parts = name.replace(/\\(.)/g, '$1').split(PLACEHOLDER).map(escapeRegExp);
  return new RegExp(`(?<!\\w)${parts.join('.*')}($|[/[(]|::| #\\d+$)`, 's');
}

/** The name of a class or a module, or the title of a group of tests. */
function titleOf(node: Node): string {
  return fieldText(node, 'name') || (argumentsOf(node)[0]?.slice(1, -1) ?? '');
}

function calleeOf(statement: Node): string {
  return statement.text.match(OWN_CALL)?.[1] ?? '';
}

/** The innermost first. */
export function ancestorsOf({ parent }: Node): Node[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

export function holds(outer: Node, inner: Node): boolean {
  return outer.startIndex <= inner.startIndex && inner.endIndex <= outer.endIndex;
}

export function linesOf({ startPosition: start, endPosition: end }: Node): number[] {
  return Array.from({ length: end.row - start.row + 1 }, (_, index) => start.row + index + 1);
}

export function inFileOrder(nodes: Node[]): Node[] {
  return nodes.toSorted((left, right) => left.startIndex - right.startIndex);
}
