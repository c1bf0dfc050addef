import type { Repository } from '../../adapters/git/repository.ts';
import { isCodeFile } from '../../adapters/syntax/languages.ts';
import { isSourceFile } from './files/names.ts';

const COMMENT = /^\s*(\/\/|\/\*|\*( |\/|$)|#( |$)|-- |"""|''')/;
const MAX_FILE_LENGTH = 2 ** 21;

/** One run of changed lines. */
export interface Hunk {
  path: string;
  /** The index of its first line in the new text. */
  start: number;
  removed: string[];
  added: string[];
  /** The whole new text. */
  lines: string[];
}

export function isCodeLine(line: string): boolean {
  return line.trim() !== '' && !COMMENT.test(line);
}

/** The hunks of a fix that change code, less comments. With no code, its templates or data are the fix. */
export async function fixHunks(repository: Repository, from: string, to: string): Promise<Hunk[]> {
  const changed = (await repository.changes(from, to)).map(({ path }) => path);
  const paths = changed.filter(changed.some(isCodeFile) ? isCodeFile : isSourceFile);
  const [before, after] = [await repository.texts(from, paths), await repository.texts(to, paths)];
  const hunks = await Promise.all(
    paths.map((path) => hunksOf(path, before.get(path) ?? '', after.get(path) ?? '')),
  );
  return hunks.flat().filter(({ added, removed }) => [...added, ...removed].some(isCodeLine));
}

export async function hunksOf(path: string, before: string, after: string): Promise<Hunk[]> {
  const { diffArrays } = await import('diff');
  const [old, lines] = [before.split('\n'), after.split('\n')];
  const isSmall = before.length + after.length < MAX_FILE_LENGTH;
  const parts = isSmall ? diffArrays(old, lines, { maxEditLength: 5000 }) : undefined;
  if (!parts) return [{ path, start: 0, removed: old, added: lines, lines }];

  const hunks: Hunk[] = [];
  let position = 0;
  let open: Hunk | undefined;
  for (const part of parts) {
    if (part.added || part.removed) {
      if (!open) hunks.push({ path, start: position, removed: [], added: [], lines });
      open = hunks.at(-1);
      open?.[part.added ? 'added' : 'removed'].push(...part.value);
    } else {
      open = undefined;
    }
    if (!part.removed) position += part.value.length;
  }
  return hunks;
}
