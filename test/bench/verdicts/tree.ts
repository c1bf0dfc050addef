import { posix } from 'node:path';

/** The content of each file by its path, read as Latin-1 so that every byte survives. */
export type Tree = Map<string, string>;

export const ENCODING = 'latin1';

export function textOf(tree: Tree, path: string): string {
  return tree.get(path) ?? '';
}

export function edit(tree: Tree, path: string, change: (text: string) => string): void {
  tree.set(path, change(textOf(tree, path)));
}

export function editAll(
  tree: Tree,
  files: RegExp,
  change: (text: string, path: string) => string,
): void {
  for (const [path, text] of tree) if (files.test(path)) tree.set(path, change(text, path));
}

export function move(tree: Tree, from: string, to: string): void {
  if (!tree.has(from)) return;
  tree.set(to, textOf(tree, from));
  tree.delete(from);
}

/** The paths that differ, with those that only one side has. */
export function changedPaths(before: Tree, after: Tree): string[] {
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => before.get(path) !== after.get(path)).sort();
}

/** A file's name without its folder and extension. */
export function stemOf(path: string): string {
  return posix.parse(path).name;
}

export function beside(path: string, name: string): string {
  return posix.join(posix.dirname(path), name);
}

export function withPrefix(path: string, prefix: string): string {
  return beside(path, prefix + posix.basename(path));
}

export function replaceWord(text: string, word: string, replacement: string): string {
  return text.replace(new RegExp(`\\b${word}\\b`, 'g'), replacement);
}

export function insertBeforeLastBrace(text: string, addition: string): string {
  return text.replace(/\}\s*$/, (end) => addition + end);
}
