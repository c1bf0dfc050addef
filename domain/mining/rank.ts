import { type Commit, commitsIn } from '../../adapters/git/log.ts';
import { SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import { InputError } from '../../manifest/input-error.ts';
import { getOrAdd } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { mayHoldTests } from '../judge/files/inline-tests.ts';
import { configurationMatcher, testMatcher } from '../judge/files/names.ts';
import { isCodeFile } from '../judge/hunks.ts';
import { type Ancestry, withoutMergeLine, withoutRepeatingMerges } from './merges.ts';

const MOST_SOURCE_FILES = 12;
const FIX =
  /\b(fix|bug|regress|crash|panic|incorrect|wrong|broken|overflow|prevent|avoid|handle|don'?t|correct)/i;
const FEATURE = /^(\w+: *)?(feat|add|implement|introduce|new\b|support|expose|deprecate)/i;
const CHORE =
  /^(\w+: *)?(chore|refactor|docs?|style|perf|tests?|ci|build|bump|release|revert|meta|v?\d+\.\d+)\b|typo|lint|clippy/i;

/** Words only set the order in which commits are tried. Arming decides. */
const ORDER = ['fix', 'other', 'chore', 'feature'] as const;

/** A change that touches both source and tests. */
export interface FixCommit extends Commit {
  kind: (typeof ORDER)[number];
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
): Promise<{ scanned: number; commits: FixCommit[] }> {
  const isPossibleFix = fixCommitMatcher(project, range);
  const ancestry: Ancestry = new Map();
  const possibleFixes: FixCommit[] = [];
  for await (const commit of commitsIn(project.mirror, await resolveRange(project, range))) {
    ancestry.set(commit.id, commit.parents);
    if (isPossibleFix(commit)) possibleFixes.push({ ...commit, kind: kindOf(commit.message) });
  }
  const commits = range.commit ? possibleFixes : withoutRepeatingMerges(possibleFixes, ancestry);
  commits.sort((left, right) => ORDER.indexOf(left.kind) - ORDER.indexOf(right.kind));
  return { scanned: ancestry.size, commits };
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

function fixCommitMatcher(project: Project, range: Range): (commit: Commit) => boolean {
  // The same few paths come up in thousands of commits.
  const roles = new Map<string, Role>();
  const cachedRole = (path: string): Role => getOrAdd(roles, path, () => roleOf(project, path));
  const isChosen = (path: string): boolean =>
    range.path?.some((one) => `${path}/`.startsWith(`${one}/`)) ?? true;
  return ({ parents, paths }) => {
    const source = paths.filter((path) => cachedRole(path).isSource);
    const isFocused = range.commit !== undefined || source.length <= MOST_SOURCE_FILES;
    return (
      parents.length > 0 &&
      isFocused &&
      source.some(isChosen) &&
      paths.some((path) => cachedRole(path).isTest)
    );
  };
}

function roleOf(project: Project, path: string): Role {
  if (testMatcher(project.settings)(path)) return { isSource: false, isTest: true };
  const isSource =
    isCodeFile(path) && !path.endsWith('.d.ts') && !configurationMatcher(project.settings)(path);
  return { isSource, isTest: mayHoldTests(project, path) };
}

function kindOf(message: string): FixCommit['kind'] {
  const [subject = ''] = withoutMergeLine(message).split('\n', 1);
  if (CHORE.test(subject)) return 'chore';
  if (FEATURE.test(subject) && !/\b(fix|bug|missing)/i.test(subject)) return 'feature';
  return FIX.test(message) ? 'fix' : 'other';
}
