import type { Node } from '@vscode/tree-sitter-wasm';
import { type Check, childrenOf, holdsLine } from './checks.ts';
import { isWithin, nodesOf, replaceSpans, type Syntax, spanOf, type Token } from './syntax.ts';
import { withFileTree } from './tree-sitter.ts';

/** The part of a test that leads to one failure, with none of its other checks. */
export interface TestExcerpt {
  /** It ends with the subject of the check that failed, or with the statement that threw. */
  code: string;
  expected?: string;
  /** The lines of the file that it was made from. */
  lines: number[];
  /** Whether the test has more checks after this one. */
  leavesChecks: boolean;
}

export interface FailurePlace {
  /** The lines of this file that the failure's trace names, the innermost first. */
  lines: number[];
  /** The test's id and the failure's message, by which a test or a row of a table is recognised. */
  id: string;
  message: string;
}

/** To plain variables, such as "const a =", "a, err :=" or "String a =". */
const ASSIGNMENT = /^(?:[\w<>[\]]+ )*?(\w+(?:, *\w+)*) *:?=(?!=)/;
/** Of a result that is thrown away, so the statement is there for its effect. */
const DISCARDS = /^_(, *(_|err))* *:?=/;
const ENDS_TEST = /^\w+\.(end|pass|plan)\(/;

/** Undefined if the failure cannot be shown apart from the test's other checks. */
export function excerptTest(
  syntax: Syntax,
  path: string,
  text: string,
  place: FailurePlace,
): Promise<TestExcerpt | undefined> {
  return withFileTree(path, text, (root) => {
    const found = findTest(syntax, root, place);
    return found && new TestReader(syntax, text, found.body, place, found.line).excerpt();
  });
}

/**
 * With no line of a test in the trace, the test is found by its name. A parent that runs its
 * subtests is in their traces too, so the lines of the named test come first.
 */
function findTest(
  syntax: Syntax,
  root: Node,
  { lines, id }: FailurePlace,
): { body: Node; line?: number } | undefined {
  const tests = nodesOf(root, syntax.nodes.functions).filter((node) => syntax.tests.nameOf(node));
  const named = tests.filter((test) => id.endsWith(syntax.tests.nameOf(test) ?? ''));
  const outermostLineIn = (some: Node[]): number | undefined =>
    lines.findLast((one) => some.some((test) => holdsLine(test, one)));
  const line = outermostLineIn(named) ?? outermostLineIn(tests);
  const candidates = line ? tests.filter((test) => holdsLine(test, line)) : named;
  const body = candidates.at(-1)?.childForFieldName('body');
  return body && (line || named.length === 1) ? { body, line } : undefined;
}

class TestReader {
  private readonly checks: (Check & { node: Node })[];
  private readonly statements: Node[];
  private readonly line: number;

  constructor(
    private readonly syntax: Syntax,
    private readonly text: string,
    private readonly body: Node,
    private readonly place: FailurePlace,
    line: number | undefined,
  ) {
    const { blocks } = syntax.tests.nodes;
    // An arrow function's body may be a bare expression.
    const own = blocks.includes(body.type) ? childrenOf(body) : [body];
    this.statements = own
      .flatMap((node) => (blocks.includes(node.type) ? childrenOf(node) : node))
      .filter((node) => !isDocstring(node));
    const nested = this.statements.flatMap((node) => nodesOf(node, blocks)).flatMap(childrenOf);
    const statements = [...this.statements, ...nested];
    this.checks = statements
      .sort((left, right) => left.startIndex - right.startIndex)
      .flatMap((node) => {
        const check = syntax.tests.readCheck(node, line ?? 0);
        return check ? { ...check, node } : [];
      });
    this.line = line ?? (this.guessFailedCheck() ?? body).startPosition.row + 1;
  }

  /** The check whose text comes first in the failure's message, or else the first one. */
  private guessFailedCheck(): Node | undefined {
    const { message, lines } = this.place;
    // A line outside the test is a helper's, whose calls are checks of no known form.
    const calls = this.checks.filter(({ subject }) => lines.length > 0 && !subject);
    const nodes = (calls.length > 0 ? calls : this.checks).map(({ node }) => node);
    const positionOf = (node: Node): number => {
      const texts = nodesOf(node, this.syntax.nodes.strings).map(({ text }) => text);
      const positions = texts.map((text) => message.indexOf(text)).filter((index) => index >= 0);
      return Math.min(message.length, ...positions);
    };
    return nodes.toSorted((left, right) => positionOf(left) - positionOf(right))[0];
  }

  excerpt(): TestExcerpt | undefined {
    const failed = this.checks.find(({ node }) => holdsLine(node, this.line));
    const steps = this.findSteps(failed?.node);
    const rows = this.otherRows(steps, this.place);
    if (!steps[0] || !rows) return undefined;
    const others = this.checks.filter((check) => check !== failed);
    const removed = [...rows, ...nodesOf(this.body, this.syntax.nodes.comments)];
    const titles = this.syntax.tests.innerTitlesIn?.(this.body) ?? [];
    const edits = [
      ...titles.map((node) => ({ ...spanOf(node), text: '""' })),
      ...removed.map((node) => ({ ...spanOf(node), text: '' })),
      ...others.map(({ node, step = '' }) => ({ ...spanOf(node), text: step })),
    ];
    if (failed?.subject) edits.push({ ...spanOf(failed.node), text: failed.subject });
    const gone = others.filter(({ step }) => !step).map(({ node }) => node);
    const hidden = new Set([...gone, ...rows].flatMap(linesOf));
    return {
      code: dedent(steps.map((step) => this.textOf(step, edits)).join('\n')),
      expected: failed?.expected,
      lines: steps.flatMap(linesOf).filter((line) => line === this.line || !hidden.has(line)),
      leavesChecks: this.checks.some(
        (check) =>
          check.node.startPosition.row >= this.line &&
          check !== failed &&
          !ENDS_TEST.test(check.node.text),
      ),
    };
  }

  /**
   * The statement that failed, after the earlier ones. One is left out if the variable that it sets
   * is not used, or is set again, before the end.
   */
  private findSteps(failed: Node | undefined): Node[] {
    const [last, ...earlier] = this.statements
      .filter(({ startPosition }) => startPosition.row < this.line)
      .filter(({ startIndex }) => !failed || startIndex <= failed.startIndex)
      .reverse();
    if (!last) return [];
    const steps = [last, ...this.findTriggers(last)];
    const needed = new Set(steps.flatMap((step) => this.namesIn(step)));
    for (const step of earlier.filter((one) => !this.isOnlyCheck(one) && !this.holdsTest(one))) {
      const isForEffect = DISCARDS.test(step.text) || this.checkAt(step) !== undefined;
      const set = isForEffect ? [] : (step.text.match(ASSIGNMENT)?.[1]?.split(/, */) ?? []);
      if (set.length > 0 && !set.some((name) => needed.has(name))) continue;
      for (const name of set) needed.delete(name);
      for (const name of this.namesIn(step).slice(set.length)) needed.add(name);
      steps.unshift(step);
    }
    return steps;
  }

  /** If the failure is in a callback that `step` hands to something, the steps that get it called. */
  private findTriggers(step: Node): Node[] {
    const callbacks = nodesOf(step, this.syntax.nodes.functions);
    if (this.checkAt(step) || !callbacks.some((one) => holdsLine(one, this.line))) return [];
    const later = this.statements.filter(({ startIndex }) => startIndex > step.startIndex);
    const end = later.findIndex((one) => this.isOnlyCheck(one));
    const next = end < 0 ? later : later.slice(0, end);
    const [owner = ''] = this.namesIn(step);
    const hasCallbacks = next.some((one) => nodesOf(one, this.syntax.nodes.functions).length > 0);
    return !hasCallbacks && next.some((one) => this.namesIn(one).includes(owner)) ? next : [];
  }

  private checkAt(statement: Node): Check | undefined {
    return this.checks.find(({ node }) => node.equals(statement));
  }

  private isOnlyCheck(statement: Node): boolean {
    const check = this.checkAt(statement);
    return check !== undefined && !check.step;
  }

  private holdsTest(statement: Node): boolean {
    const { nodes, tests } = this.syntax;
    return nodesOf(statement, nodes.functions).some((node) => tests.nameOf(node));
  }

  private namesIn(node: Node): string[] {
    return nodesOf(node, this.syntax.nodes.names).map(({ text }) => text);
  }

  /** In a loop over a table, all rows but the one that failed. Undefined if that is not known. */
  private otherRows(steps: Node[], { id, message }: FailurePlace): Node[] | undefined {
    const { loops, lists } = this.syntax.tests.nodes;
    if (!nodesOf(this.body, loops).some((loop) => holdsLine(loop, this.line))) return [];
    const tables = steps.flatMap((step) => nodesOf(step, lists));
    const [table] = tables.sort((left, right) => right.text.length - left.text.length);
    const said = `${id.replaceAll('_', ' ')} ${id} ${message}`;
    const likeness = (row: Node): number =>
      nodesOf(row, this.syntax.nodes.strings)
        .filter(({ text }) => said.includes(text))
        .map(({ text }) => text)
        .join('').length;
    const [best, ...rows] = childrenOf(table).sort(
      (left, right) => likeness(right) - likeness(left),
    );
    if (!best || !rows[0]) return [];
    return likeness(best) > likeness(rows[0]) ? rows : undefined;
  }

  private textOf(step: Node, edits: Token[]): string {
    const span = spanOf(step);
    const inside = edits.filter((edit) => isWithin(edit, [span]));
    const outermost = inside.filter(
      (edit) =>
        !isWithin(
          edit,
          inside.filter((other) => other !== edit),
        ),
    );
    const shifted = outermost.map((edit) => ({
      ...edit,
      start: edit.start - span.start,
      end: edit.end - span.start,
    }));
    const indentation = this.text.slice(0, span.start).match(/(?<=^|\n)[ \t]*$/)?.[0] ?? '';
    return indentation + replaceSpans(step.text, shifted);
  }
}

function isDocstring(statement: Node): boolean {
  return statement.type === 'expression_statement' && childrenOf(statement)[0]?.type === 'string';
}

function linesOf({ startPosition: start, endPosition: end }: Node): number[] {
  return Array.from({ length: end.row - start.row + 1 }, (_, index) => start.row + index + 1);
}

/** Also drops the lines that are left empty, or with only a comma. */
function dedent(code: string): string {
  const lines = code.split('\n').filter((line) => /[^\s,]/.test(line));
  const margin = lines[0]?.match(/^\s*/)?.[0] ?? '';
  return lines
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line).trimEnd())
    .join('\n');
}
