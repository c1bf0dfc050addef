import { type Commit, commitsIn } from '../../adapters/git/log.ts';
import { SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import { isCodeFile } from '../../adapters/syntax/languages.ts';
import { InputError } from '../../manifest/input-error.ts';
import type { Kind } from '../../manifest/types.ts';
import { getOrAdd } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { mayHoldTests } from '../judge/files/inline-tests.ts';
import { isSourceFile, testMatcher } from '../judge/files/names.ts';
import { type Category, categoryOf } from './category.ts';
import { type Ancestry, withoutRepeatingMerges } from './merges.ts';

const MOST_CODE_FILES = 12;

/** Those that are seldom a task of any kind, in the order in which they are tried. */
const UNLIKELY: Category[] = ['refactoring', 'optimisation', 'chore'];

/** A change that touches both source and tests, or that the user has named. */
export interface FixCommit extends Commit {
  category: Category;
  /** Whether its message suggests a task of a kind that is wanted. */
  isLikely: boolean;
  /** Those of its paths that are source. */
  source: string[];
}

export interface Range {
  since?: string;
  path?: string[];
  commit?: string[];
}

interface Role {
  isSource: boolean;
  isTest: boolean;
}

export async function rankHistory(
  project: Project,
  range: Range,
  kinds: readonly Kind[],
): Promise<{ scanned: number; commits: FixCommit[] }> {
  const sourceIfPossibleFix = fixCommitMatcher(project, range);
  const ancestry: Ancestry = new Map();
  const possibleFixes: FixCommit[] = [];
  for await (const commit of commitsIn(project.mirror, await resolveRange(project, range))) {
    ancestry.set(commit.id, commit.parents);
    const source = sourceIfPossibleFix(commit);
    if (!source) continue;
    const category = categoryOf(commit.message);
    possibleFixes.push({ ...commit, source, category, isLikely: isLikely(category, kinds) });
  }
  const commits = range.commit ? possibleFixes : withoutRepeatingMerges(possibleFixes, ancestry);
  commits.sort((left, right) => rankOf(left.category, kinds) - rankOf(right.category, kinds));
  return { scanned: ancestry.size, commits };
}

function isLikely(category: Category, kinds: readonly Category[]): boolean {
  return category === 'other' || kinds.includes(category);
}

/** The wanted kinds, then what may be either, then the other kind, then the unlikely. */
function rankOf(category: Category, kinds: readonly Category[]): number {
  if (kinds.includes(category)) return 0;
  return category === 'other' ? 1 : 3 + UNLIKELY.indexOf(category);
}

/** The range, in the words of `git log`. */
async function resolveRange(project: Project, { since, commit }: Range): Promise<string[]> {
  if (commit) {
    await refuseUnknownCommits(project, commit);
    return ['--no-walk', '--end-of-options', ...commit, '--'];
  }
  if (!since) return [SOURCE_HEAD, '--'];
  const [start] = await project.mirror.resolve([`${since}^{commit}`]);
  return [start ? `^${start}` : `--since=${since}`, SOURCE_HEAD, '--'];
}

async function refuseUnknownCommits(project: Project, names: string[]): Promise<void> {
  const ids = await project.mirror.resolve(names.map((name) => `${name}^{commit}`));
  const unknown = names.filter((_, index) => !ids[index]);
  if (unknown.length > 0) {
    throw new InputError(
      `--commit ${unknown.join(', ')}: no such commit on a branch or tag. Check the id.`,
    );
  }
}

function fixCommitMatcher(
  project: Project,
  range: Range,
): (commit: Commit) => string[] | undefined {
  // The same few paths come up in thousands of commits.
  const roles = new Map<string, Role>();
  const cachedRole = (path: string): Role => getOrAdd(roles, path, () => roleOf(project, path));
  const isChosen = (path: string): boolean =>
    range.path?.some((one) => `${path}/`.startsWith(`${one}/`)) ?? true;
  return ({ parents, paths }) => {
    const source = paths.filter((path) => cachedRole(path).isSource);
    if (range.commit) return source;
    const isFocused = source.filter(isCodeFile).length <= MOST_CODE_FILES;
    const hasTest = paths.some((path) => cachedRole(path).isTest);
    return parents.length > 0 && isFocused && source.some(isChosen) && hasTest ? source : undefined;
  };
}

function roleOf(project: Project, path: string): Role {
  if (testMatcher(project.settings)(path)) return { isSource: false, isTest: true };
  return { isSource: isSourceFile(path), isTest: mayHoldTests(project, path) };
}
