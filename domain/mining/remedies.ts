import type { Dependencies, DetectedSettings } from '../../adapters/ecosystems/ecosystem.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import type { BugEntry } from '../../manifest/edit.ts';
import type { Project } from '../bench/project.ts';
import type { Reason } from '../judge/proof.ts';
import { ecosystemOf, untriedBuild } from './detect.ts';
import type { FixCommit } from './rank.ts';

/** A commit that did not arm as it was first proposed. */
export interface RejectedCommit {
  project: Project;
  commit: FixCommit;
  tree: Dependencies;
  guess?: DetectedSettings;
  reason: Reason;
  /** What the oracle printed with the fix, if it got to run. */
  log: string;
}

/** Other settings to try, in order. */
export async function remediesFor(rejected: RejectedCommit): Promise<BugEntry[]> {
  const { project, commit, guess } = rejected;
  const dayAfter = (): Promise<string> => readDayAfter(project.mirror, commit.id);
  const ofEcosystem = await ecosystemOf(guess)?.remedy?.({ ...rejected, dayAfter });
  const remedies = [outsideUtc(rejected), withBuildScript(rejected), ofEcosystem];
  return remedies.filter((settings) => settings !== undefined);
}

function outsideUtc({ commit, reason, guess }: RejectedCommit): BugEntry | undefined {
  if (reason !== 'green-at-baseline' && reason !== 'red-at-fix') return undefined;
  if (!/time ?zone|\bDST\b|daylight|\bUTC\b/i.test(commit.message)) return undefined;
  return { env: { ...guess?.env, TZ: 'America/New_York' } };
}

function withBuildScript({ project, reason, tree, guess }: RejectedCommit): BugEntry | undefined {
  const build = untriedBuild(tree, guess);
  return reason === 'red-at-fix' && build && build !== project.settings.build
    ? { build }
    : undefined;
}

/** Commit dates can run backwards, so this takes the newest among recent ancestors. */
async function readDayAfter(mirror: Repository, commit: string): Promise<string> {
  const log = await mirror.run(['log', '-200', '--format=%ct', commit]);
  const newest = Math.max(...log.toString().split('\n').map(Number));
  return new Date((newest + 86_400) * 1000).toISOString().slice(0, 10);
}
