import { findInTicket } from '../../domain/audit/in-text.ts';
import { readSolution } from '../../domain/audit/solution.ts';
import { bugOf, type Project, readManifest } from '../../domain/bench/project.ts';
import type { Head } from '../../domain/mining/detect.ts';
import type { IssueFinder } from '../../domain/mining/issues.ts';
import { propose } from '../../domain/mining/proposal.ts';
import type { FixCommit } from '../../domain/mining/rank.ts';
import { remediesFor } from '../../domain/mining/remedies.ts';
import { ticketFor } from '../../domain/mining/ticket.ts';
import { type BugEntry, withBugAdded } from '../../manifest/edit.ts';
import type { Build } from '../../pipeline/build.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { arm } from '../../rules/arm.ts';
import { inspect } from '../../rules/inspect.ts';
import { type BugStatus, bugStatusOf } from '../status/bug.ts';

export interface MiningContext {
  project: Project;
  /** The manifest's text, as mining found it. */
  manifest: string;
  head: Head;
  build: Build;
  issues: IssueFinder;
  /** Keep likely features and compile-only REDs too. */
  keepsAll: boolean;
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
  entry?: BugEntry;
  failToPass?: string[];
  /** Then the verdict says nothing of the commit, and the next `mine` tries it again. */
  metMachineFault?: boolean;
}

/**
 * Arms a commit through the graph, so that the work is not done again when its bug is first run.
 */
export async function tryCommit(mining: MiningContext, commit: FixCommit): Promise<CommitResult> {
  const proposal = await propose(mining.project, commit, mining.head);
  if (!proposal) return { verdict: mining.isChosen ? 'no-tests' : CHANGES_NO_TEST };
  if (!proposal.entry.runner && !mining.project.settings.runner) return { verdict: 'no-runner' };

  const first = await armEntry(mining, proposal.entry, `try-${commit.id.slice(0, 10)}`);
  if (first.state === 'armed') return classifyArmed(mining, commit, proposal.entry, first);
  const { reason, detail } = first;
  if (!reason) return { verdict: 'error', detail };

  const log = first.arming?.logs.fix ?? '';
  const remedies = await remediesFor({ ...proposal, project: mining.project, commit, reason, log });
  const details = [detail];
  for (const [index, settings] of remedies.entries()) {
    const entry = { ...proposal.entry, ...settings };
    const status = await armEntry(mining, entry, `${first.bug.id}-${index + 2}`);
    if (status.state === 'armed') return classifyArmed(mining, commit, entry, status);
    details.push(`Then, with ${JSON.stringify(settings)}:\n${status.detail}`);
  }
  const output = [...details, ...Object.values(first.arming?.logs ?? {})].join('\n');
  return {
    verdict: reason,
    detail: details.join('\n\n'),
    metMachineFault: MACHINE_FAULT.test(output),
  };
}

async function armEntry(
  { project, manifest, build }: MiningContext,
  entry: BugEntry,
  id: string,
): Promise<BugStatus> {
  const spec = (
    await readManifest(withBugAdded(manifest, { id, ...entry }), 'manifest.yaml')
  ).bugs.at(-1);
  if (!spec) throw new Error(`${id} could not be added to the manifest.`);
  const bug = bugOf(project, spec);
  await build.resolve(arm(bug));
  return bugStatusOf(bug, (task) => build.peek(task));
}

async function classifyArmed(
  mining: MiningContext,
  commit: FixCommit,
  entry: BugEntry,
  { bug, arming }: BugStatus,
): Promise<CommitResult> {
  const resolved = outputOf(mining.build.peek(inspect(bug)));
  if (!resolved?.found || !arming?.armed) return { verdict: 'error' };
  const solution = await readSolution(bug, resolved, arming.proof);
  const needsNewNames = findInTicket(bug, { ...solution, messages: [] }).some(
    ({ name }) => name === 'unfair-oracle',
  );
  if (!mining.keepsAll && arming.proof.red === 'compile') return { verdict: 'compile-only' };
  if (!mining.keepsAll && needsNewNames && commit.kind !== 'fix')
    return { verdict: 'likely-feature' };
  const ticket = ticketFor(bug, commit.message, await mining.issues.find(commit), solution);
  const { fix_sha, ...settings } = entry;
  return {
    verdict: 'armed',
    entry: { fix_sha, ...ticket, ...settings },
    failToPass: arming.proof.fail_to_pass,
  };
}
