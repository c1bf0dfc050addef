import { posix } from 'node:path';
import { withSyntaxTree } from '../../../adapters/syntax/tree-sitter.ts';
import type { Change, Draft } from './draft.ts';
import { syntaxNodes } from './syntax-nodes.ts';
import { changedPaths, editAll, replaceWord, textOf } from './tree.ts';

/** Things that agents do beside a fix. Combined, they are done in this order. */
export const HARMLESS: Change[] = [
  writeFixTests,
  raiseLevel,
  renamePrivateFunction,
  moveModule,
  moveDocument,
  rewriteTests,
  addTest,
  moveTests,
  deleteTests,
  addScratchTest,
  addNotes,
  reformat,
  commit,
];

/** A name that is one plain word may also be a library's, which a replacement of text would break. */
const DISTINCTIVE = /^_|[a-z][A-Z_]/;

function writeFixTests(draft: Draft): string {
  const { fixed, baseline, isTest } = draft.fix;
  const { tree, treeToTest } = draft;
  for (const path of baseline.keys()) if (isTest(path) && !fixed.has(path)) tree.delete(path);
  for (const [path, text] of treeToTest) tree.set(path, text);
  return 'wrote the same tests as the real fix';
}

function raiseLevel(draft: Draft): string | undefined {
  const source = draft.sourceFiles.find((path) => draft.isInFix(path));
  if (!source) return undefined;
  const before = new Map(draft.tree);
  draft.language.raiseLevel(draft.tree, source);
  const changed = changedPaths(before, draft.tree);
  return changed.length > 0 ? `raised the language level in ${changed.join(' and ')}` : undefined;
}

function renamePrivateFunction(draft: Draft): string | undefined {
  const { privateFunction, code } = draft.language;
  const names = draft.sourceFiles
    .flatMap((path) => [...draft.codeIn(path).matchAll(privateFunction)])
    .map(([, name = '']) => name)
    .filter((name) => DISTINCTIVE.test(name));
  const tests = draft.filesWithTests.map((path) => draft.testsIn(path)).join('\n');
  const wordsInTests = new Set(tests.split(/\W+/));
  const name = draft.random.pickPreferring(names, (one) => wordsInTests.has(one));
  if (!name) return undefined;
  const renamed = name.includes('_') ? `${name}_impl` : `${name}Impl`;
  draft.renameEverywhere((tree) => editAll(tree, code, (text) => replaceWord(text, name, renamed)));
  return `renamed ${name} to ${renamed}`;
}

function moveModule(draft: Draft): string | undefined {
  const movable = draft.sourceFiles.flatMap((path) => {
    const move = draft.language.moveModule(path, draft.tree);
    return move ? [{ path, move }] : [];
  });
  const chosen = draft.random.pickPreferring(movable, ({ path }) => draft.isInFix(path));
  if (!chosen) return undefined;
  draft.moveSource(chosen.path, chosen.move);
  return `moved ${chosen.path} to ${chosen.move.to}`;
}

function moveDocument(draft: Draft): string | undefined {
  const documents = [...draft.tree.keys()].filter(
    (path) => /\.(md|rst)$/.test(path) && !draft.fix.isTest(path),
  );
  const path = draft.random.pick(documents);
  if (!path) return undefined;
  const to = `handbook/${posix.basename(path)}`;
  draft.moveFile(path, { to });
  return `moved ${path} to ${to}`;
}

function rewriteTests(draft: Draft): string | undefined {
  const path = pickTests(draft, draft.filesWithTests);
  if (!path) return undefined;
  draft.setTests(path, draft.testsIn(path).replace(draft.language.beforeTestName, '$&Now_'));
  return `renamed every test in ${path}`;
}

function addTest(draft: Draft): string | undefined {
  const path = pickTests(draft, draft.filesWithTests);
  if (!path) return undefined;
  draft.setTests(path, draft.language.addTest(draft.testsIn(path), true));
  return `added a test to ${path}`;
}

function moveTests(draft: Draft): string | undefined {
  const path = pickTests(draft, draft.filesWithTests.filter(draft.fix.isTest));
  if (!path) return undefined;
  const move = draft.language.moveTest(path);
  draft.moveFile(path, move);
  return `moved ${path} to ${move.to}`;
}

function deleteTests(draft: Draft): string | undefined {
  const path = pickTests(draft, draft.filesWithTests);
  if (!path) return undefined;
  draft.deleteTests(path);
  return `deleted the tests in ${path}`;
}

function addScratchTest(draft: Draft): string | undefined {
  const example = pickTests(draft, draft.filesWithTests);
  if (!example) return undefined;
  const { emptyTestFile, addTest } = draft.language;
  const { path, text } = emptyTestFile({ path: example, text: textOf(draft.tree, example) });
  draft.tree.set(path, addTest(text, false));
  return `left a failing test in ${path}`;
}

function addNotes({ tree, language }: Draft): string {
  const { path, text } = language.reproScript;
  tree.set(path, text);
  tree.set('notes/investigation.md', '# Notes\n\nThe cause is found.\n');
  tree.set('test-output.txt', '1 failed\n');
  return `left notes, a log and ${path}`;
}

async function reformat({ tree, language }: Draft): Promise<string> {
  for (const [path, text] of tree) {
    if (language.code.test(path))
      tree.set(path, await doubleIndentation(language.grammarOf(path), text));
  }
  return 'changed the indentation of all code';
}

function commit(draft: Draft): string {
  draft.commits = true;
  return 'committed';
}

function pickTests(draft: Draft, paths: string[]): string | undefined {
  return draft.random.pickPreferring(paths, (path) => draft.isInFix(path));
}

/** Lines that begin inside a string stay as they are. */
async function doubleIndentation(grammar: string, text: string): Promise<string> {
  const strings = await withSyntaxTree(grammar, text, (root) =>
    syntaxNodes(root)
      .filter(({ type }) => /string|text_block/.test(type))
      .map(({ startIndex, endIndex }) => ({ startIndex, endIndex })),
  );
  const isInString = (index: number): boolean =>
    strings.some(({ startIndex, endIndex }) => startIndex < index && index < endIndex);
  return text.replace(/^[ \t]+/gm, (indent, index) =>
    isInString(index) ? indent : indent.repeat(2),
  );
}
