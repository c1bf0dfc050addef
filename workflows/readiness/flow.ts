import { findAgent } from '../../adapters/agents/index.ts';
import { resolveAccess } from '../../domain/attempt/access.ts';
import { createAgentJob, installAgent } from '../../domain/attempt/agent-job.ts';
import { obtainAgentLayer } from '../../domain/attempt/agent-layer.ts';
import type { Cell } from '../../domain/bench/cell.ts';
import { promptOf } from '../../domain/bench/prompt.ts';
import { withWorkspace } from '../../domain/environment/workspaces.ts';
import { outputOf } from '../../pipeline/outcome.ts';
import { snapshot } from '../../rules/snapshot.ts';
import type { RunOptions } from '../run/run.ts';
import type { MatrixStatus } from '../status/matrix.ts';

/**
 * For each agent that has a flow of its own, goes through it with no model and no network. Returns
 * the errors.
 */
export async function rehearseFlows(
  { matrix, peek }: MatrixStatus,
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
  const access = await resolveAccess(candidate);
  if (!rehearse || access.problems.length > 0) return undefined;
  const contents = { tree, layers: [], agentLayer: await obtainAgentLayer(candidate, bug, signal) };
  return withWorkspace(bug, contents, { notice() {} }, (workspace) => {
    const task = { bug, candidate, workspace, access, prompt: promptOf(bug) };
    installAgent(task);
    return rehearse(createAgentJob(task, { signal }));
  });
}
