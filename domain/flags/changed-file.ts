import { parseSource } from '../../adapters/ecosystems/index.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { type SourceFile, withBlanks } from '../../adapters/syntax/syntax.ts';
import type { Footprint } from '../evidence/documents.ts';
import { hunksOf } from '../judge/hunks.ts';

export interface Line {
  /** From 1. */
  number: number;
  /** With its comments blank, if the language is one that we read. */
  text: string;
  /** With its strings blank too. */
  code: string;
}

/** One version of a file. Tests inside a source file are blank in it. */
export interface Version {
  text: string;
  lines: Line[];
}

/** A file that a patch changes. */
export interface ChangedFile {
  path: string;
  /** Undefined where the file does not exist. */
  before?: Version;
  after?: Version;
  added: Line[];
  removed: Line[];
}

export async function readChangedFiles(
  repository: Repository,
  from: string,
  to: string,
): Promise<ChangedFile[]> {
  const paths = (await repository.changes(from, to)).map(({ path }) => path);
  const before = await repository.texts(from, paths);
  const after = await repository.texts(to, paths);
  return Promise.all(paths.map((path) => changedFileOf(path, before.get(path), after.get(path))));
}

async function changedFileOf(
  path: string,
  oldText: string | undefined,
  newText: string | undefined,
): Promise<ChangedFile> {
  const [before, after] = [await versionOf(path, oldText), await versionOf(path, newText)];
  const file: ChangedFile = { path, before, after, added: [], removed: [] };
  let shift = 0;
  for (const hunk of await hunksOf(path, before?.text ?? '', after?.text ?? '')) {
    file.added = file.added.concat(filledLines(after, hunk.start, hunk.added));
    file.removed = file.removed.concat(filledLines(before, hunk.start - shift, hunk.removed));
    shift += hunk.added.length - hunk.removed.length;
  }
  return file;
}

/** Those of a hunk's lines that are not blank. */
function filledLines(version: Version | undefined, start: number, texts: string[]): Line[] {
  const lines = version?.lines.slice(start, start + texts.length) ?? [];
  return lines.filter((_, index) => texts[index]?.trim());
}

async function versionOf(path: string, whole: string | undefined): Promise<Version | undefined> {
  if (whole === undefined) return undefined;
  if (whole.includes('\0')) return { text: '', lines: [] };
  const source = await parseSource(path, whole);
  if (source) return versionOfSource(source);
  const lines = whole.split('\n').map((text, index) => ({ number: index + 1, text, code: text }));
  return { text: whole, lines };
}

function versionOfSource(source: SourceFile): Version {
  const text = withBlanks(source.text, source.inlineTests);
  const uncommented = withBlanks(text, source.comments);
  const codes = withBlanks(uncommented, source.strings).split('\n');
  const lines = uncommented
    .split('\n')
    .map((line, index) => ({ number: index + 1, text: line, code: codes[index] ?? '' }));
  return { text, lines };
}

/** A file whose only change is to its inline tests is not counted. */
export function footprintOf(files: ChangedFile[]): Footprint {
  const counts = files.map(({ added, removed }) => added.length + removed.length);
  const changed = files.filter(({ before, after }, index) => counts[index] || !before || !after);
  return { files: changed.length, lines: counts.reduce((sum, count) => sum + count, 0) };
}
