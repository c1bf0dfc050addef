import type { Node } from '@vscode/tree-sitter-wasm';
import { nodesOf, replaceSpans } from './syntax.ts';
import { holds, linesOf, type TestFile } from './test-file.ts';

/** With an empty text, the node is taken out. */
export interface Edit {
  node: Node;
  text: string;
}

/** Stand-ins from the private use area: for what was taken out, and for a line break in a string. */
const REMOVED = '\uE000';
const BREAK_IN_STRING = '\uE001';

/** The statements with these edits, without a margin. Strings stay as they are written. */
export function printCode(file: TestFile, statements: Node[], edits: Edit[]): string {
  return statements
    .flatMap((statement) => [
      ...(file.showsComments ? file.commentsAbove(statement) : []),
      printStatement(file, statement, edits),
    ])
    .join('\n');
}

/** The lines of the file that `printCode` shows something of. */
export function printedLines(statements: Node[], edits: Edit[]): number[] {
  const removed = edits.filter(({ text }) => text === '').map(({ node }) => node);
  const linesIn = (node: Node): number[] => {
    if (removed.some((one) => holds(one, node))) return [];
    if (!removed.some((one) => holds(node, one))) return linesOf(node);
    return node.children.flatMap((child) => (child ? linesIn(child) : []));
  };
  return [...new Set(statements.flatMap(linesIn))].sort((left, right) => left - right);
}

function printStatement(file: TestFile, statement: Node, edits: Edit[]): string {
  const { syntax, text } = file;
  const hidden = file.showsComments ? [] : nodesOf(statement, syntax.nodes.comments);
  const comments = hidden.map((node) => ({ node, text: '' }));
  const strings = nodesOf(statement, syntax.nodes.strings)
    .filter((node) => node.text.includes('\n'))
    .map((node) => ({ node, text: node.text.replaceAll('\n', BREAK_IN_STRING) }));
  const protect = (edit: Edit): string =>
    strings
      .filter(({ node }) => holds(edit.node, node) && node.text.trim() !== '')
      .reduce((rest, one) => rest.replaceAll(one.node.text, () => one.text), edit.text);
  const own = [...edits, ...comments, ...strings].filter(({ node }) => holds(statement, node));
  const outermost = own.filter(
    ({ node }, index) =>
      !own.some((other, at) => holds(other.node, node) && (at < index || !holds(node, other.node))),
  );
  const spans = outermost.map((edit) => ({
    start: edit.node.startIndex - statement.startIndex,
    end: edit.node.endIndex - statement.startIndex,
    text: protect(edit) || REMOVED,
  }));
  const lineStart = text.lastIndexOf('\n', statement.startIndex) + 1;
  const [margin = ''] = text.slice(lineStart, statement.startIndex).match(/^[ \t]*/) ?? [];
  return tidy(replaceSpans(statement.text, spans), margin);
}

function tidy(code: string, margin: string): string {
  return code
    .split('\n')
    .map((line) => line.replace(new RegExp(`${REMOVED},? *`, 'g'), '').trimEnd())
    .filter((line) => line !== '')
    .map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line))
    .join('\n')
    .replaceAll(BREAK_IN_STRING, '\n');
}
