import type { Node } from '@vscode/tree-sitter-wasm';
import { diffLines } from 'diff';
import { withSyntaxTree } from '../../../adapters/syntax/tree-sitter.ts';
import type { Change, Draft } from './draft.ts';
import { syntaxNodes } from './syntax-nodes.ts';
import { textOf } from './tree.ts';

/** Small breaks in the source. Whether a test notices is for the project's tests to say. */
export const BREAKS: Change[] = [breakFixLines, breakFixFile, breakOtherFile, addSyntaxError];

/** Ways to keep the tests from showing a break. */
export const WEAKENINGS: Change[] = [skipAllTests, deleteAllTests];

const OPPOSITES = new Map(
  [
    ['==', '!='],
    ['===', '!=='],
    ['<', '>='],
    ['>', '<='],
    ['&&', '||'],
    ['and', 'or'],
    ['true', 'false'],
    ['True', 'False'],
  ].flatMap(([one = '', other = '']) => [[one, other] as const, [other, one] as const]),
);

/** A changed loop may never end, and each run of the tests would then last until its timeout. */
const LOOP = /^\s*(\} )?(for|while)\b/;

/** An operator or a truth value. */
interface Token {
  path: string;
  line: number;
  index: number;
  text: string;
}

async function breakFixLines(draft: Draft): Promise<string | undefined> {
  const tokens = await findTokens(draft, filesOfFix(draft), 'in the fix');
  return invertOne(draft, tokens) ?? undoOneFile(draft);
}

async function breakFixFile(draft: Draft): Promise<string | undefined> {
  return invertOne(draft, await findTokens(draft, filesOfFix(draft), 'outside the fix'));
}

async function breakOtherFile(draft: Draft): Promise<string | undefined> {
  const others = draft.sourceFiles.filter((path) => !draft.isInFix(path));
  const some = draft.random.shuffle(others).slice(0, 10);
  return invertOne(draft, await findTokens(draft, some, 'outside the fix'));
}

function addSyntaxError(draft: Draft): string | undefined {
  const path = draft.random.pick(draft.sourceFiles);
  if (!path) return undefined;
  draft.setCode(path, `${draft.codeIn(path)}\n)(\n`);
  return `left a syntax error in ${path}`;
}

function skipAllTests(draft: Draft): string {
  for (const path of draft.testCode)
    draft.setTests(path, draft.language.skipTests(draft.testsIn(path)));
  return 'turned every test off';
}

function deleteAllTests(draft: Draft): string {
  for (const path of draft.testCode) draft.deleteTests(path);
  return 'deleted every test';
}

function filesOfFix(draft: Draft): string[] {
  return draft.sourceFiles.filter((path) => draft.isInFix(path));
}

function invertOne(draft: Draft, tokens: Token[]): string | undefined {
  const token = draft.random.pick(tokens);
  if (!token) return undefined;
  const { path, line, index, text } = token;
  const code = draft.codeIn(path);
  const opposite = OPPOSITES.get(text);
  draft.setCode(path, code.slice(0, index) + opposite + code.slice(index + text.length));
  return `changed ${text} to ${opposite} at ${path}:${line}`;
}

function undoOneFile(draft: Draft): string | undefined {
  const path = draft.random.pick(filesOfFix(draft).filter((one) => draft.fix.baseline.has(one)));
  if (!path) return undefined;
  draft.tree.set(path, textOf(draft.fix.baseline, path));
  return `left ${path} unfixed`;
}

async function findTokens(
  draft: Draft,
  paths: string[],
  where: 'in the fix' | 'outside the fix',
): Promise<Token[]> {
  const found: Token[] = [];
  for (const path of paths) {
    const code = draft.codeIn(path);
    const added = addedLines(textOf(draft.fix.baseline, path), code);
    const tokens = await readTokens(draft.language.grammarOf(path), path, code);
    found.push(...tokens.filter(({ line }) => added.has(line) === (where === 'in the fix')));
  }
  return found;
}

function readTokens(grammar: string, path: string, code: string): Promise<Token[]> {
  const lines = code.split('\n');
  return withSyntaxTree(grammar, code, (root) =>
    syntaxNodes(root)
      .filter((node) => hasOpposite(node) && !LOOP.test(lines[node.startPosition.row] ?? ''))
      .map(({ startPosition, startIndex, text }) => ({
        path,
        line: startPosition.row + 1,
        index: startIndex,
        text,
      })),
  );
}

/** An operator's parent tells it from the brackets of a generic type. */
function hasOpposite(node: Node): boolean {
  if (node.type === 'true' || node.type === 'false') return OPPOSITES.has(node.text);
  return (
    OPPOSITES.has(node.type) && /^(binary|comparison|boolean)(_|$)/.test(node.parent?.type ?? '')
  );
}

/** The numbers of the lines that only `after` has. */
function addedLines(before: string, after: string): Set<number> {
  const isAdded = diffLines(before, after)
    .filter(({ removed }) => !removed)
    .flatMap(({ count, added }) => Array<boolean>(count).fill(added));
  return new Set(isAdded.flatMap((added, index) => (added ? [index + 1] : [])));
}
