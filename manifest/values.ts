import { posix } from 'node:path';
import parseDuration from 'parse-duration';
import { suggest } from './nearest.ts';
import type { Path, Source } from './source.ts';

const LONGEST_TIMEOUT_MS = 7 * 24 * 3600 * 1000;

export type OneOrMany = string | string[];

export function listOf(value: OneOrMany | undefined): string[] {
  return value === undefined ? [] : [value].flat();
}

/** A path that stays inside its folder, in its one plain spelling. */
export function innerPath(source: Source, at: Path, written: string): string {
  const path = posix.normalize(written.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
  const parts = path.toLowerCase().split('/');
  const leavesRoot = posix.isAbsolute(path) || parts.includes('..');
  if (leavesRoot || parts.includes('.git')) {
    source.refuse(
      at,
      `"${written}" leaves its folder. Use a relative path with no ".." or ".git" in it.`,
    );
  }
  return path;
}

/** A bare number is seconds. */
export function milliseconds(source: Source, at: Path, written: string): number {
  const time = /^[\d.]+$/.test(written) ? Number(written) * 1000 : (parseDuration(written) ?? 0);
  if (!(time >= 1 && time <= LONGEST_TIMEOUT_MS)) {
    source.refuse(at, `"${written}" is not a time of up to 7 days. Write it like 90s, 30m or 2h.`);
  }
  return Math.round(time);
}

export function checkKnown(
  source: Source,
  at: Path,
  word: string | undefined,
  known: readonly string[],
): void {
  if (word === undefined || known.includes(word)) return;
  source.refuse(at, `unknown ${at.at(-1)} "${word}". ${suggest(word, known)}`);
}

/** Ids become file names, and some file systems ignore case. */
export function checkUnique(source: Source, list: string, field: string, ids: string[]): void {
  const firstAt = new Map<string, number>();
  ids.forEach((id, index) => {
    const first = firstAt.get(id.toLowerCase());
    if (first === undefined) firstAt.set(id.toLowerCase(), index);
    else {
      source.refuse(
        [list, index, field],
        `"${id}" is taken, at ${source.where([list, first])}. Rename one of them.`,
      );
    }
  });
}
