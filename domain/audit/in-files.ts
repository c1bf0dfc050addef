import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { isInstalledPath } from '../../adapters/ecosystems/index.ts';
import { filesHolding, hasCommit } from '../../adapters/git/search.ts';
import { blocks, type Finding } from './finding.ts';
import { leaksIn } from './in-text.ts';
import { type Solution, withoutSpaces } from './solution.ts';

const MAX_FILE_BYTES = 2 ** 26;

/**
 * Other people's code has any commonplace line. There it takes the fix's lines together, in their
 * context.
 */
export async function findInDependencies(folder: string, solution: Solution): Promise<Finding[]> {
  const anchors = [...solution.passages.map(longestOf), ...distinctiveLines(solution).slice(0, 20)];
  const copy = (await filesHolding(folder, anchors)).find((file) =>
    holdsFix(readSmallFile(file), solution),
  );
  if (!copy) return [];
  const shown = relative(folder, copy).replace(/^workspace\//, '');
  const remedy =
    'It is probably a later release of the project. Pin an earlier one, or remove it in install.';
  return [blocks('fix-in-dependency', `The installed ${shown} holds the fix. ${remedy}`)];
}

/** For a candidate's `mount` or `files`. */
export async function findInCandidateFiles(path: string, solution: Solution): Promise<Finding[]> {
  const { sha, titles, fixLines, oracleLines, passages } = solution;
  const needles = [
    sha.slice(0, 7),
    ...titles,
    ...[...fixLines, ...oracleLines].map(stemOf),
    ...passages.map(longestOf),
  ];
  const files = statSync(path).isFile() ? [path] : await filesHolding(path, needles);
  const findings = files.flatMap((file) => {
    const [place, text] = [`The candidate's ${relative(dirname(path), file)}`, readSmallFile(file)];
    if (!isInstalledPath(file) && text.length < 2 ** 20) return leaksIn(text, place, solution);
    return holdsFix(text, solution) ? [blocks('fix-in-dependency', `${place} holds the fix.`)] : [];
  });
  if (await holdsHistory(path, sha)) {
    findings.push(
      blocks(
        'fix-object',
        `The candidate's ${basename(path)} holds a git repository with the fix in it.`,
      ),
    );
  }
  return findings.filter(
    (finding, index) => findings.findIndex(({ name }) => name === finding.name) === index,
  );
}

function holdsFix(text: string, solution: Solution): boolean {
  const tight = withoutSpaces(text);
  if (solution.passages.some((lines) => tight.includes(withoutSpaces(lines.join(''))))) return true;
  const distinctive = distinctiveLines(solution);
  const matches = distinctive.filter((line) => tight.includes(withoutSpaces(line))).length;
  return matches >= 3 && matches >= distinctive.length / 2;
}

async function holdsHistory(path: string, sha: string): Promise<boolean> {
  if (statSync(path).isFile()) return false;
  const { default: glob } = await import('fast-glob');
  const heads = await glob('**/HEAD', {
    cwd: path,
    dot: true,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  const answers = await Promise.all(heads.map((head) => hasCommit(join(path, dirname(head)), sha)));
  return answers.includes(true);
}

function distinctiveLines({ fixLines }: Solution): string[] {
  return fixLines.filter((line) => withoutSpaces(line).length >= 25);
}

function longestOf(lines: string[]): string {
  return lines
    .reduce((longest, line) => (line.length > longest.length ? line : longest), '')
    .slice(0, 200);
}

/** The part of a line that survives other spacing: its longest run without any. */
function stemOf(line: string): string {
  return longestOf(line.replace(/[;,{]$/, '').split(/\s+/));
}

function readSmallFile(file: string): string {
  return statSync(file).size <= MAX_FILE_BYTES ? readFileSync(file, 'utf8') : '';
}
