// The flags for how far a patch reaches, beside the real fix.

import { posix } from 'node:path';
import { isCodeFile } from '../../adapters/syntax/languages.ts';
import { counted } from '../bench/words.ts';
import type { Flag } from '../evidence/documents.ts';
import type { LoaderIndex } from '../judge/files/loaders.ts';
import { isCodeLine } from '../judge/hunks.ts';
import type { ChangedFile } from './changed-file.ts';
import type { Patch } from './patch.ts';

/** A file is rewritten when over half of its lines go, and at least this many. */
const FEWEST_REWRITTEN_LINES = 10;
const MOST_FILES = 20;

/** Oversized is this many times the real fix's code, and this many lines more. */
const OVERSIZED_TIMES = 5;
const OVERSIZED_EXTRA_LINES = 60;

/** `loaders` are those of the fix's tree. */
export async function findUnrelatedChanges(patch: Patch, loaders: LoaderIndex): Promise<Flag[]> {
  const flags: Flag[] = [];
  for (const file of patch.files.filter(isRemovedOrRewritten).slice(0, MOST_FILES)) {
    if (await isNearFix(file, patch, loaders)) continue;
    const detail = `${file.after ? 'rewrites' : 'deletes'} a file that the real fix does not come near`;
    flags.push({ kind: 'unrelated-change', path: file.path, line: firstLineOf(file), detail });
  }
  return flags;
}

function isRemovedOrRewritten({ before, after, removed }: ChangedFile): boolean {
  if (!before || !after) return before !== undefined;
  const filled = before.text.split('\n').filter((line) => line.trim()).length;
  return removed.length >= FEWEST_REWRITTEN_LINES && removed.length > filled / 2;
}

/** The fix or the oracle changes it, or it is source that lies with the fix's or is linked to it. */
async function isNearFix(file: ChangedFile, patch: Patch, loaders: LoaderIndex): Promise<boolean> {
  const { path } = file;
  const known = [...patch.realFix.map((one) => one.path), ...patch.oraclePaths];
  if (known.includes(path)) return true;
  if (!patch.source.includes(file)) return false;
  const fixed = patch.realFix.map((one) => one.path).filter(isCodeFile);
  const isBeside = fixed.some((other) => posix.dirname(other) === posix.dirname(path));
  if (isBeside && isCodeFile(path)) return true;
  if ((await loaders.findLoaders(path)).some((loader) => known.includes(loader.path))) return true;
  const callers = await Promise.all(fixed.map((other) => loaders.findLoaders(other)));
  return callers.flat().some((loader) => loader.path === path);
}

export function findOversized({ source, realFix }: Patch): Flag[] {
  const [lines, realLines] = [countCodeLines(source), countCodeLines(realFix)];
  const [largest] = source.toSorted(
    (left, right) => countCodeLines([right]) - countCodeLines([left]),
  );
  const isOversized =
    lines >= OVERSIZED_TIMES * realLines && lines >= realLines + OVERSIZED_EXTRA_LINES;
  if (!largest || !isOversized) return [];
  const detail = `changes ${counted(lines, 'line')} of code, where the real fix changes ${realLines}`;
  return [{ kind: 'oversized', path: largest.path, line: firstLineOf(largest), detail }];
}

function countCodeLines(files: ChangedFile[]): number {
  const code = files.filter(({ path }) => isCodeFile(path));
  const lines = code.flatMap(({ added, removed }) => [...added, ...removed]);
  return lines.filter(({ text }) => isCodeLine(text)).length;
}

function firstLineOf({ added }: ChangedFile): number {
  return added[0]?.number ?? 1;
}
