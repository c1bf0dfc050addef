import { type Commit, commitsIn } from '../../adapters/git/log.ts';
import { SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import { isCodeFile } from '../../adapters/syntax/languages.ts';
import { InputError } from '../../manifest/input-error.ts';
import { getOrAdd } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { mayHoldTests } from '../judge/files/inline-tests.ts';
import { configurationMatcher, testMatcher } from '../judge/files/names.ts';
import { type Ancestry, withoutMergeLine, withoutRepeatingMerges } from './merges.ts';

const MOST_SOURCE_FILES = 12;
const FIX =
  /\b(fix|bug|regress|crash|panic|incorrect|wrong|broken|overflow|prevent|avoid|handle|don'?t|correct)/i;
/** Such as "feat(api): ", "[New] " or "parser: ". */
const TAG = /^(?:\[([^\]]*)\]|(\w+)(?:\([^)]*\))?!?:) */;
const FEATURE = /^(feat|add|implement|introduce|new\b|support|expose|deprecate)/i;
const REFACTORING =
  /^(refactor|restructure|reorgani[sz]e|rename|simplif|clean ?up|extract|moderni[sz]e)/i;
const OPTIMISATION =
  /^(perf\b|performance|optimi[sz]|speed ?up)|\b(faster|improve\w* (\w+ ){0,3}performance)\b/i;
const CHORE =
  /^(chore|docs?|style|tests?|ci|build|bump|release|revert|meta|v?\d+\.\d+)\b|typo|lint|clippy/i;
const NAMES_A_BUG = /\b(fix|bug|missing|regress|crash)/i;

/** Words only set the order in which commits are tried. Arming decides. */
const ORDER = ['fix', 'other', 'feature', 'refactoring', 'optimisation', 'chore'] as const;

/** Kinds that are not tried unless they are asked for. */
export const NOT_FIXES = ['feature', 'refactoring', 'optimisation'];

/** A change that touches both source and tests. */
export interface FixCommit extends Commit {
  kind: (typeof ORDER)[number];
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
): Promise<{ scanned: number; commits: FixCommit[] }> {
  const sourceIfPossibleFix = fixCommitMatcher(project, range);
  const ancestry: Ancestry = new Map();
  const possibleFixes: FixCommit[] = [];
  for await (const commit of commitsIn(project.mirror, await resolveRange(project, range))) {
    ancestry.set(commit.id, commit.parents);
    const source = sourceIfPossibleFix(commit);
    if (source) possibleFixes.push({ ...commit, source, kind: kindOf(commit.message) });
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
    const isFocused = range.commit !== undefined || source.length <= MOST_SOURCE_FILES;
    const hasTest = paths.some((path) => cachedRole(path).isTest);
    return parents.length > 0 && isFocused && source.some(isChosen) && hasTest ? source : undefined;
  };
}

function roleOf(project: Project, path: string): Role {
  if (testMatcher(project.settings)(path)) return { isSource: false, isTest: true };
  const isSource = isCodeFile(path) && !path.endsWith('.d.ts') && !configurationMatcher(path);
  return { isSource, isTest: mayHoldTests(project, path) };
}

export function kindOf(message: string): FixCommit['kind'] {
  const [subject = ''] = withoutMergeLine(message).split('\n', 1);
  const [tag = '', bracketed, prefix] = subject.match(TAG) ?? [];
  const says = (pattern: RegExp): boolean =>
    pattern.test(bracketed ?? prefix ?? '') || pattern.test(subject.slice(tag.length));
  if (/^(bug)?fix/i.test(bracketed ?? prefix ?? '')) return 'fix';
  if (!NAMES_A_BUG.test(subject)) {
    if (says(REFACTORING)) return 'refactoring';
    if (says(OPTIMISATION)) return 'optimisation';
  }
  if (says(CHORE)) return 'chore';
  if (says(FEATURE) && !NAMES_A_BUG.test(subject)) return 'feature';
  return FIX.test(message) ? 'fix' : 'other';
}
