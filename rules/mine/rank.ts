import { type Commit, commitsIn } from '../../adapters/git/log.ts';
import { SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import type { Project } from '../bench/project.ts';
import { isCodeFile } from '../testing/hunks.ts';
import { mayHoldTests } from '../testing/inline-tests.ts';
import { configurationMatcher, testMatcher } from '../testing/layout.ts';

const MOST_SOURCE_FILES = 12;
const FIX = /\b(fix|bug|regress|crash|panic|incorrect|wrong|broken|overflow|prevent|avoid|handle|don'?t|correct)/i;
const FEATURE = /^(\w+: *)?(feat|add|implement|introduce|new\b|support|expose|deprecate)/i;
const CHORE =
  /^(\w+: *)?(chore|refactor|docs?|style|perf|tests?|ci|build|bump|release|revert|meta|v?\d+\.\d+)\b|typo|lint|clippy/i;

/** Words only set the order in which commits are tried. Arming decides. */
const ORDER = ['fix', 'other', 'chore', 'feature'] as const;

/** A change that touches both source and tests. */
export interface Lead extends Commit {
  kind: (typeof ORDER)[number];
}

export interface Range {
  since?: string;
  path?: string[];
  commit?: string[];
}

export async function rankHistory(project: Project, range: Range): Promise<{ scanned: number; leads: Lead[] }> {
  const roleOf = roles(project);
  const parents = new Map<string, string[]>();
  const leads = new Map<string, Lead>();
  const isChosen = (path: string): boolean => range.path?.some((one) => `${path}/`.startsWith(`${one}/`)) ?? true;
  for await (const commit of commitsIn(project.mirror, await selectionOf(project, range))) {
    parents.set(commit.id, commit.parents);
    const source = commit.paths.filter((path) => roleOf(path).isSource);
    const isFocused = range.commit !== undefined || source.length <= MOST_SOURCE_FILES;
    const hasTests = commit.paths.some((path) => roleOf(path).isTest);
    if (commit.parents.length > 0 && source.some(isChosen) && isFocused && hasTests) {
      leads.set(commit.id, { ...commit, kind: kindOf(commit.message) });
    }
  }
  const distinct = range.commit ? [...leads.values()] : withoutRepeats(leads, parents);
  return {
    scanned: parents.size,
    leads: distinct.sort((left, right) => ORDER.indexOf(left.kind) - ORDER.indexOf(right.kind)),
  };
}

async function selectionOf(project: Project, { since, commit }: Range): Promise<string[]> {
  if (commit) return ['--no-walk', '--end-of-options', ...commit, '--'];
  const [start] = since ? await project.mirror.resolve([`${since}^{commit}`]) : [];
  return [...(since ? [start ? `^${start}` : `--since=${since}`] : []), SOURCE_HEAD, '--'];
}

/** The same few paths come up in thousands of commits. */
function roles(project: Project): (path: string) => { isSource: boolean; isTest: boolean } {
  const known = new Map<string, { isSource: boolean; isTest: boolean }>();
  return (path) => {
    let role = known.get(path);
    if (!role) {
      const isTest = testMatcher(project.settings)(path);
      const isSource =
        !isTest && isCodeFile(path) && !path.endsWith('.d.ts') && !configurationMatcher(project.settings)(path);
      role = { isSource, isTest: isTest || mayHoldTests(project, path) };
      known.set(path, role);
    }
    return role;
  };
}

/** A merge's own first line names a branch. The next says what it is about. */
export function withoutMergeLine(message: string): string {
  return message.replace(/^Merge (pull request|branch|remote-tracking) .*\n*/, '').trim();
}

function kindOf(message: string): Lead['kind'] {
  const [subject = ''] = withoutMergeLine(message).split('\n', 1);
  if (CHORE.test(subject)) return 'chore';
  if (FEATURE.test(subject) && !/\b(fix|bug|missing)/i.test(subject)) return 'feature';
  return FIX.test(message) ? 'fix' : 'other';
}

/** A merge counts only on the main line, and only if no commit that it brings in is a lead by itself. */
function withoutRepeats(leads: Map<string, Lead>, parents: Map<string, string[]>): Lead[] {
  const mainLine = new Set<string>();
  for (let id = parents.keys().next().value; id !== undefined; id = parents.get(id)?.[0]) mainLine.add(id);
  const bringsLead = (tip: string | undefined): boolean => {
    let id = tip;
    while (id !== undefined && !mainLine.has(id) && !(leads.has(id) && parents.get(id)?.length === 1)) {
      id = parents.get(id)?.[0];
    }
    return id !== undefined && !mainLine.has(id);
  };
  return [...leads.values()].filter(
    (lead) => lead.parents.length === 1 || (mainLine.has(lead.id) && !bringsLead(lead.parents[1])),
  );
}
