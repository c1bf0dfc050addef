import { readNeeds } from '../../domain/audit/needs.ts';
import { type Bug, bugOf, type Project, readManifest } from '../../domain/bench/project.ts';
import type { Size } from '../../domain/judge/size.ts';
import {
  type Adjustment,
  type Failure,
  readSituation,
  type Situation,
} from '../../domain/mining/adjustments.ts';
import type { Head } from '../../domain/mining/detect.ts';
import { withoutUnfairFiles } from '../../domain/mining/fair-oracle.ts';
import { decideKind } from '../../domain/mining/kind.ts';
import type { Neighbours } from '../../domain/mining/neighbours.ts';
import { notesForBug } from '../../domain/mining/notes.ts';
import { propose, readChangedTests } from '../../domain/mining/proposal.ts';
import type { FixCommit } from '../../domain/mining/rank.ts';
import { explainRejection } from '../../domain/mining/rejections.ts';
import type { IssueFinder } from '../../domain/mining/ticket/issues.ts';
import { type BugEntry, withBugAdded } from '../../manifest/edit.ts';
import type { Kind } from '../../manifest/types.ts';
import type { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { inspect } from '../../rules/inspect.ts';
import { prove } from '../../rules/prove.ts';
import { type BugStatus, bugStatusOf } from '../status/bug.ts';
import { findUntriedBuild } from './build-steps.ts';
import { describeTask } from './describe-task.ts';
import { searchSettings, type Try } from './search.ts';

export interface MiningContext {
  project: Project;
  /** The manifest's text, as mining found it. */
  manifest: string;
  head: Head;
  build: Build;
  issues: IssueFinder;
  neighbours: Neighbours;
  kinds: readonly Kind[];
  /** The user named the commits, and wants a result for each. */
  isChosen: boolean;
}

/**
 * A source file may hold tests, so a commit can turn out to have changed none. Stored in mined/.
 */
export const CHANGES_NO_TEST = 'no-lead';

const MACHINE_FAULT = /ENOSPC|EADDRINUSE|no space left on device|address already in use/i;

/** `verdict` is "armed", a reason why it did not arm, or why it is set apart. */
export interface CommitResult {
  verdict: string;
  detail?: string;
  /** Its first error line, and what to do about it. */
  error?: string;
  remedy?: string;
  kind?: Kind;
  size?: Size;
  entry?: BugEntry;
  failToPass?: string[];
  /** Then the verdict says nothing of the commit, and the next `mine` tries it again. */
  isInconclusive?: boolean;
}

/** What is known of a commit before any test has run. */
interface Draft {
  kind: Kind;
  oracle: Map<string, string>;
  /** Whether a file of its tests is left out, as unfair. */
  isReduced: boolean;
}

export async function tryCommit(mining: MiningContext, commit: FixCommit): Promise<CommitResult> {
  const { project, kinds, isChosen } = mining;
  const [baseline] = commit.parents;
  if (!baseline) return { verdict: 'no-baseline' };
  const tests = await readChangedTests(project, commit);
  if (tests.size === 0) return { verdict: isChosen ? 'no-tests' : CHANGES_NO_TEST };
  if (commit.source.length === 0 && commit.paths.every((path) => tests.has(path)))
    return { verdict: 'no-source' };

  const source = await project.mirror.texts(commit.id, commit.source);
  const needs = await readNeeds(project.mirror, { baseline, source, oracle: tests });
  const kind = await decideKind(project.mirror, commit, needs, kinds);
  if (!kinds.includes(kind)) return { verdict: `likely-${kind}` };
  const oracle = withoutUnfairFiles(tests, needs);
  if (oracle.size === 0) return { verdict: 'unfair-oracle', kind };
  const draft = { kind, oracle, isReduced: oracle.size < tests.size };
  return { kind, ...(await armCommit(mining, commit, draft)) };
}

/** Works through the graph, so that nothing is done again when the bug is first run. */
async function armCommit(
  mining: MiningContext,
  commit: FixCommit,
  draft: Draft,
): Promise<CommitResult> {
  const proposal = await propose(mining.project, commit, draft.oracle, mining.head);
  const { runner, suiteCommand } = mining.project.settings;
  if (!proposal.entry.runner && !runner && !suiteCommand) return { verdict: 'no-runner' };
  const hasForeignTests = runner !== undefined && proposal.known === 0 && proposal.unknown > 0;

  const situation = await readSituation(mining.project, commit, proposal);
  let count = 0;
  const bugWith = (adjustment: Adjustment): Promise<Bug> => {
    const id = `try-${commit.id.slice(0, 10)}${count > 1 ? `-${count}` : ''}`;
    return bugOfEntry(mining, { id, kind: draft.kind, ...proposal.entry, ...adjustment });
  };
  const tries = await searchSettings(situation, mining.neighbours, {
    findBuild: async (adjustment) =>
      findUntriedBuild(mining.build, await bugWith(adjustment), proposal),
    async run(adjustment) {
      count += 1;
      const result = await armBug(mining.build, await bugWith(adjustment));
      return { result, failure: failureOf(result) };
    },
  });
  const { adjustment, result } = tries.at(-1) ?? {};
  if (result?.state !== 'armed') return rejectionOf(situation, tries, hasForeignTests);
  const notes = notesForBug(result.bug, { head: mining.head.tree, own: proposal.tree });
  const entry = { ...proposal.entry, ...adjustment, ...(notes && { notes }) };
  return finishTask(mining, commit, { ...draft, entry }, result);
}

function failureOf({ state, reason, detail, arming }: BugStatus): Failure | undefined {
  if (state === 'armed') return undefined;
  return { reason: reason ?? 'error', log: arming?.logs.fix ?? detail };
}

/** The try that got furthest speaks for the commit. */
function rejectionOf(
  { toolchain }: Situation,
  tries: Try<BugStatus>[],
  hasForeignTests: boolean,
): CommitResult {
  const installed = tries.filter(({ failure }) => failure?.reason !== 'install-failed');
  const tested = installed.filter(({ failure }) => !failure?.log.endsWith('build-failed]'));
  const { reason: found = 'error', log = '' } =
    (tested.at(-1) ?? installed.at(-1) ?? tries.at(-1))?.failure ?? {};
  // With no changed test that the runner knows, it ran others, and of course those passed.
  const reason = found === 'green-at-baseline' && hasForeignTests ? 'no-runner' : found;
  const details = tries.map(({ adjustment, result, failure }, index) => {
    const heading = index > 0 ? `Then, with ${JSON.stringify(adjustment)}:\n` : '';
    return heading + (result?.detail ?? `Not tried, since for a neighbour ${failure?.log}`);
  });
  const logs = tries.flatMap(({ result }) => Object.values(result?.arming?.logs ?? {}));
  return {
    verdict: reason,
    detail: details.join('\n\n'),
    ...explainRejection({ reason, log }, toolchain),
    isInconclusive:
      tries.every(({ result }) => !result) || MACHINE_FAULT.test([...details, ...logs].join('\n')),
  };
}

async function bugOfEntry({ project, manifest }: MiningContext, entry: BugEntry): Promise<Bug> {
  const spec = (await readManifest(withBugAdded(manifest, entry), 'manifest.yaml')).bugs.at(-1);
  if (!spec) throw new Error(`${entry.id} could not be added to the manifest.`);
  return bugOf(project, spec);
}

async function armBug(build: Build, bug: Bug): Promise<BugStatus> {
  await build.resolve(prove(bug));
  return bugStatusOf(bug, (task) => build.peek(task), prove);
}

async function finishTask(
  mining: MiningContext,
  commit: FixCommit,
  { kind, isReduced, entry: { fix_sha, ...settings } }: Draft & { entry: BugEntry },
  { bug, arming }: BugStatus,
): Promise<CommitResult> {
  const resolved = outputOf(mining.build.peek(inspect(bug)));
  if (!resolved?.found || !arming?.armed) return { verdict: 'error' };
  // Where the baseline's tests do not compile with the fix, all of the fix's are used.
  if (isReduced && arming.proof.tests_from) return { verdict: 'unfair-oracle' };
  const task = await describeTask({ bug, resolved, arming }, commit, mining.issues);
  if (!task) return { verdict: 'unfair-oracle' };
  const labels = { kind: kind === 'fix' ? undefined : kind, size: task.size };
  return { ...task, verdict: 'armed', entry: { fix_sha, ...labels, ...task.entry, ...settings } };
}
