import { posix } from 'node:path';
import { IMPORTED_AS_FOLDER, sourcesOf } from '../../ecosystems/generated.ts';
import { isCodeFile, languageOf } from '../../syntax/languages.ts';
import { parentsOf } from '../../system/folders.ts';
import { readText, type Work } from './work.ts';

const COMMENT = /^\s*(\/\/|\/?\*|#(?!\s*include|\[))/;
const QUOTED = /(["'`]).*?\1|(?<=go:embed ).*/g;
/** Source names these because it writes them. */
const WRITTEN_AT_RUN_TIME = /\.(log|tmp|pid|lock|db|sqlite3?)$/;

/** A line of the agent's source, as the names in it that could stand for a file or a folder. */
interface Mention {
  from: string;
  names: Set<string>;
}

/**
 * Those of `candidates` that the agent's source names: the lines that it added to tracked files,
 * the new files in `kept`, and then each file that was found in this way.
 */
export async function findNamed(
  work: Work,
  kept: string[],
  candidates: string[],
): Promise<Set<string>> {
  const named = new Set<string>();
  const byName = indexByName(work, candidates);
  if (byName.size === 0) return named;
  const mentions = [
    ...(await mentionsInTracked(work)),
    ...kept.flatMap((path) => mentionsInNew(work, path)),
  ];
  for (const mention of mentions) {
    for (const path of [...mention.names].flatMap((name) => byName.get(name) ?? [])) {
      if (named.has(path) || !isPlaced(work, mention, path)) continue;
      named.add(path);
      for (const next of mentionsInNew(work, path)) mentions.push(next);
    }
  }
  return named;
}

function indexByName(work: Work, candidates: string[]): Map<string, string[]> {
  const existing = new Set([...work.entries.map(({ path }) => path), ...work.newFiles]);
  const byName = new Map<string, string[]>();
  for (const path of candidates) {
    if (WRITTEN_AT_RUN_TIME.test(path)) continue;
    if (sourcesOf(path).some((source) => existing.has(source))) continue;
    for (const name of namesOf(path)) {
      const paths = byName.get(name) ?? [];
      paths.push(path);
      byName.set(name, paths);
    }
  }
  return byName;
}

function namesOf(path: string): string[] {
  const { base, name, dir } = posix.parse(path);
  if (IMPORTED_AS_FOLDER.test(path)) return [base, posix.basename(dir)];
  return isCodeFile(path) || path.endsWith('.json') ? [base, name] : [base];
}

/** Whether the line also names each new folder on the way to the file. */
function isPlaced(work: Work, { from, names }: Mention, path: string): boolean {
  const isOtherLanguage =
    languageOf(from)?.importsByName && posix.extname(from) !== posix.extname(path);
  if (isOtherLanguage && !names.has(posix.basename(path))) return false;
  return parentsOf(path)
    .filter((folder) => !work.trackedFolders.has(folder) && !from.startsWith(`${folder}/`))
    .every((folder) => names.has(posix.basename(folder)));
}

async function mentionsInTracked(work: Work): Promise<Mention[]> {
  const { repository, baseline, trackedTree } = work;
  const changes = await repository.changes(baseline, trackedTree);
  const remaining = new Set((await repository.list(trackedTree)).map(({ path }) => path));
  const paths = changes
    .map(({ path }) => path)
    .filter((path) => remaining.has(path) && isCodeFile(path));
  const before = await repository.texts(baseline, paths);
  return paths.flatMap((path) => {
    const oldLines = new Set(linesOf(before.get(path) ?? ''));
    const added = linesOf(readText(work, path)).filter((line) => !oldLines.has(line));
    return added.map((line) => mentionOf(path, line));
  });
}

function mentionsInNew(work: Work, path: string): Mention[] {
  if (!isCodeFile(path)) return [];
  return linesOf(readText(work, path)).map((line) => mentionOf(path, line));
}

/** Without comments, and with a list of imports in brackets as one line. */
function linesOf(text: string): string[] {
  const joined = text.replace(/ import \([^()]*\)/g, (list) => list.replace(/\r?\n/g, ' '));
  return joined.split(/\r?\n/).filter((line) => !COMMENT.test(line) || line.includes('go:embed'));
}

function mentionOf(from: string, line: string): Mention {
  const text = languageOf(from)?.importsByName ? line : (line.match(QUOTED) ?? []).join(' ');
  const names = text.match(/[\p{L}\p{N}_$@.-]+/gu) ?? [];
  return { from, names: new Set(names.flatMap((name) => [name, ...name.split('.')])) };
}
