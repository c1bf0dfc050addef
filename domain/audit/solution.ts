import { ECOSYSTEMS, parseSource, syntaxFor } from '../../adapters/ecosystems/index.ts';
import { withoutComments } from '../../adapters/syntax/syntax.ts';
import { groupBy } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import type { Proof } from '../evidence/documents.ts';
import { composeTree } from '../judge/files/compose.ts';
import { isSourceFile } from '../judge/files/names.ts';
import { fixHunks, type Hunk, hunksOf, isCodeLine } from '../judge/hunks.ts';
import { type Needs, readNeeds } from './needs.ts';

const NAME = /[A-Za-z_]\w{3,}/g;
const STRING = /(["'`])((?:\\.|(?!\1).)*)\1/g;
const MOST_NEEDLES = 400;

/** What gives a bug's answer away. None of it is anything that the baseline already holds. */
export interface Solution {
  sha: string;
  /** The files that hold the fix. */
  paths: string[];
  fixLines: string[];
  /** Each change of the fix with the lines around it, as they stand in a later release. */
  passages: string[][];
  /** Names that the fix brought. */
  names: string[];
  needs: Needs;
  oracleLines: string[];
  oracleText: string;
  titles: string[];
  /** The text of each of the oracle's files, as it is laid over the baseline. */
  oracleFiles: Map<string, string>;
}

export function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, '');
}

export async function readSolution(
  bug: Bug,
  resolved: ResolvedBug,
  proof: Proof,
): Promise<Solution> {
  const { mirror } = bug;
  const hunks = await fixHunks(mirror, resolved.baseline, resolved.reference);
  const fixed = await codeLines(hunks);
  const oracleFiles = await readOracleFiles(bug, resolved);
  const oracle = await codeLines(await oracleHunks(bug, resolved, oracleFiles));
  const novel = async (texts: string[]): Promise<string[]> => {
    const needles = [...new Set(texts)].slice(0, MOST_NEEDLES);
    const known = await mirror.findStrings(resolved.baseline, needles);
    return needles.filter((needle) => !known.has(needle));
  };
  const paths = [...new Set(hunks.map(({ path }) => path))];
  const [fixText, oracleText] = [fixed.join('\n'), oracle.join('\n')];
  const syntaxes = [...new Set(paths.map(syntaxFor))];
  const isOwn = (name: string): boolean =>
    !syntaxes.some((syntax) => syntax?.isFromOutside?.(name, oracleText));
  return {
    sha: resolved.commits.fix,
    paths,
    fixLines: await novel(fixed.filter(isStatement)),
    passages: await novelPassages(bug, resolved, hunks),
    names: await novel(namesIn(fixText).filter(isOwn)),
    needs: await readNeedsOf(bug, resolved, oracleFiles),
    oracleLines: await novel(oracle.filter(isTestStep)),
    oracleFiles,
    oracleText,
    titles: await novel(titlesOf(bug, proof, oracleText)),
  };
}

/** Long enough, and with enough of an operator, not to turn up in a sentence by chance. */
function isStatement(line: string): boolean {
  return withoutSpaces(line).length >= 10 && /[=(<>+*/[-]/.test(line);
}

function isTestStep(line: string): boolean {
  return withoutSpaces(line).length >= 20 && !/\b(import|require|use)\b/.test(line);
}

function namesIn(code: string): string[] {
  const bare = code.replace(STRING, '""').replace(/(\/\/|# ).*/g, '');
  return [...new Set(bare.match(NAME))];
}

async function readNeedsOf(
  { mirror, oracle: { leaveOut } }: Bug,
  { baseline, reference }: ResolvedBug,
  oracle: Map<string, string>,
): Promise<Needs> {
  const changed = (await mirror.changes(baseline, reference)).map(({ path }) => path);
  const source = await mirror.texts(reference, changed.filter(isSourceFile));
  return readNeeds(mirror, { baseline, source, oracle, leftOut: leaveOut });
}

/** The added lines, less their comments. A line alone does not show that it is inside of one. */
async function codeLines(hunks: Hunk[]): Promise<string[]> {
  const added: string[] = [];
  for (const [path, own] of groupBy(hunks, (hunk) => hunk.path)) {
    const text = own[0]?.lines.join('\n') ?? '';
    const source = await parseSource(path, text);
    const lines = (source ? withoutComments(source) : text).split('\n');
    added.push(...own.flatMap((hunk) => lines.slice(hunk.start, hunk.start + hunk.added.length)));
  }
  const code = added.filter((line) => isCodeLine(line) && line.length < 400);
  return code.filter((line) => !line.includes('\0')).map((line) => line.trim());
}

async function readOracleFiles(bug: Bug, resolved: ResolvedBug): Promise<Map<string, string>> {
  const { edits } = await composeTree(bug, resolved, resolved.baseline);
  return new Map([...edits].map(([path, file]) => [path, String(file?.content ?? '')]));
}

async function oracleHunks(
  bug: Bug,
  resolved: ResolvedBug,
  files: Map<string, string>,
): Promise<Hunk[]> {
  const before = await bug.mirror.texts(resolved.baseline, [...files.keys()]);
  const hunks = [...files].map(([path, text]) => hunksOf(path, before.get(path) ?? '', text));
  return (await Promise.all(hunks)).flat();
}

/** Less the lines of the oracle that a ticket's examples were made from. */
export function withoutExample(solution: Solution, exampleFrom: string[] = []): Solution {
  const shown = exampleFrom.flatMap((place) => {
    const [, path = '', numbers = ''] = place.match(/^(.+):([\d,]+)$/) ?? [];
    const lines = solution.oracleFiles.get(path)?.split('\n') ?? [];
    return numbers.split(',').map((number) => lines[Number(number) - 1] ?? '');
  });
  const isShown = (line: string): boolean => shown.some((one) => one.includes(line));
  return { ...solution, oracleLines: solution.oracleLines.filter((line) => !isShown(line)) };
}

/** A title of a word or two, such as "adds numbers", is anybody's words. */
function titlesOf(bug: Bug, proof: Proof, oracle: string): string[] {
  const reported = proof.fail_to_pass.map((id) =>
    (id.split(/::| > | › /).at(-1) ?? '').replace(/ #\d+$/, ''),
  );
  const patterns = ECOSYSTEMS.flatMap(({ testTitles }) => testTitles);
  const declared = patterns.flatMap((pattern) =>
    [...oracle.matchAll(pattern)].map((match) => match.at(-1) ?? ''),
  );
  const filters = (bug.oracle.match ?? '').split(/[|*]/);
  const isDistinctive = (title: string): boolean =>
    /\S+ \S+ \S|^test[\w/]{5}|^\S{16}/i.test(title) && title.length >= 10;
  return [...reported, ...declared, ...filters]
    .map((title) => title.trim())
    .filter((one) => isDistinctive(one) && !one.includes('\n'));
}

async function novelPassages(bug: Bug, resolved: ResolvedBug, hunks: Hunk[]): Promise<string[][]> {
  const before = await bug.mirror.texts(resolved.baseline, [
    ...new Set(hunks.map(({ path }) => path)),
  ]);
  const baseline = withoutSpaces([...before.values()].join(''));
  const passages = hunks.slice(0, 50).map(passageOf);
  return passages.filter(
    (lines) =>
      withoutSpaces(lines.join('')).length >= 40 &&
      !baseline.includes(withoutSpaces(lines.join(''))),
  );
}

/** The hunk, with as many neighbours as it takes to be unlike a line that any program may have. */
function passageOf({ lines, start, added }: Hunk): string[] {
  for (let margin = 1; ; margin += 1) {
    const passage = lines
      .slice(Math.max(0, start - margin), start + added.length + margin)
      .map((line) => line.trim());
    if (withoutSpaces(passage.join('')).length >= 100 || margin === 4) return passage;
  }
}
