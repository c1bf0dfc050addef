import { readSolution } from '../../domain/audit/solution.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { Armed } from '../../domain/judge/arming.ts';
import { type Size, sizeOfDiff } from '../../domain/judge/size.ts';
import { findUnfairTests } from '../../domain/mining/fair-oracle.ts';
import type { FixCommit } from '../../domain/mining/rank.ts';
import { readTicketSources, ticketFor } from '../../domain/mining/ticket/compose.ts';
import type { IssueFinder } from '../../domain/mining/ticket/issues.ts';
import type { BugEntry } from '../../manifest/edit.ts';

interface ProvedBug {
  bug: Bug;
  resolved: ResolvedBug;
  arming: Armed;
}

export interface Description {
  size: Size;
  /** The ticket, and the tests that are left out, as the manifest spells them. */
  entry: BugEntry;
  failToPass: string[];
}

/** Undefined if no ticket could make any of its fail-to-pass tests fair. */
export async function describeTask(
  proved: ProvedBug,
  commit: FixCommit,
  issues: IssueFinder,
): Promise<Description | undefined> {
  const { resolved } = proved;
  const whole = await readSolution(proved.bug, resolved, proved.arming.proof);
  const unfair = findUnfairTests(proved.arming.proof, whole.needs);
  if (!unfair) return undefined;
  const { bug, arming } = leavingOut(proved, unfair);
  if (arming.proof.fail_to_pass.length === 0) return undefined;

  const solution = unfair.length > 0 ? await readSolution(bug, resolved, arming.proof) : whole;
  const told = { message: commit.message, issue: await issues.find(commit) };
  const sources = await readTicketSources(bug, { resolved, arming, solution }, told);
  return {
    size: sizeOfDiff(String(await bug.mirror.diff(resolved.baseline, resolved.reference))),
    entry: { ...ticketFor(bug, sources, solution), oracle_leave_out: bug.oracle.leaveOut },
    failToPass: arming.proof.fail_to_pass,
  };
}

function leavingOut(proved: ProvedBug, ids: string[]): ProvedBug {
  if (ids.length === 0) return proved;
  const { bug, arming } = proved;
  const fair = arming.proof.fail_to_pass.filter((id) => !ids.includes(id));
  return {
    ...proved,
    bug: { ...bug, oracle: { ...bug.oracle, leaveOut: ids } },
    arming: { ...arming, proof: { ...arming.proof, fail_to_pass: fair } },
  };
}
