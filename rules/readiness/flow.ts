import { findAgent } from '../../adapters/agents/index.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import type { Cell } from '../bench/cell.ts';
import { withWorkspace } from '../bench/workspaces.ts';
import { accessOf } from '../drive/access.ts';
import { equip, jobOf } from '../drive/job.ts';
import { promptOf } from '../prepare/prompt.ts';
import type { RunOptions } from '../run.ts';
import { snapshot, snapshotPath } from '../snapshot.ts';
import type { Survey } from '../view/survey.ts';

/** For each agent that has a flow of its own, goes through it with no model and no network. Returns the errors. */
export async function rehearseFlows(
  { matrix, peek }: Survey,
  { signal }: RunOptions,
): Promise<string[]> {
  const errors: string[] = [];
  for (const cell of matrix.cells.filter(
    ({ bug, trial }) => bug === matrix.bugs[0] && trial === 1,
  )) {
    const tree = outputOf(peek(snapshot(cell.bug)));
    const error = tree && (await rehearseFlow(cell, tree, signal));
    if (error) errors.push(`The flow of ${cell.candidate.key} fails: ${error}`);
  }
  return errors;
}

async function rehearseFlow(
  { bug, candidate }: Cell,
  tree: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const rehearse = findAgent(candidate.agent)?.rehearse;
  const access = await accessOf(candidate);
  if (!rehearse || access.problems.length > 0) return undefined;
  const contents = { snapshot: snapshotPath(bug.project, tree), layers: [] };
  return withWorkspace(bug.project, contents, { notice() {} }, (workspace) => {
    const assignment = { bug, candidate, workspace, access, prompt: promptOf(bug) };
    equip(assignment);
    return rehearse(jobOf(assignment, { signal }));
  });
}
