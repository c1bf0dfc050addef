import { canonical } from '../../cache/digest.ts';
import { findSandbox } from '../bench/bench.ts';
import { loadedFileDigests, readFileDigests } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import type { Layer } from '../environment/layer.ts';
import type { WorkContext } from '../environment/work-context.ts';
import { type AttemptStatus, readStoredAttempt } from '../evidence/attempts.ts';
import type { Claim } from '../evidence/documents.ts';
import { addToNote } from '../evidence/kept-work.ts';
import { secretsIn } from '../evidence/secret-variables.ts';
import { resolveAccess } from './access.ts';
import { installAgent, readAgentVersion } from './agent-job.ts';
import { AgentWorkspace } from './agent-workspace.ts';
import { readGiven } from './given.ts';
import { claimOf, closeEntry, NO_CHANGE, openEntry, withCellLock } from './record.ts';
import { notingFault, storeWork } from './store-work.ts';

/** What the agent is asked, and the tree that it starts from. */
export interface LaunchSpec {
  prompt: string;
  tree: string;
  layers: Layer[];
  claim: Claim;
}

export async function claimForAgent(
  cell: Cell,
  resolved: ResolvedBug,
  details: Partial<Claim>,
): Promise<Claim> {
  const { env, billing } = await resolveAccess(cell.candidate);
  const { isolation } = await findSandbox(cell.bench);
  const variables = Object.keys(env).filter((name) => env[name] !== undefined);
  const network = isolation === 'none' ? 'open' : cell.candidate.network;
  return claimOf(cell, resolved, {
    origin: 'agent',
    isolation,
    network,
    billing,
    variables,
    given: readGiven(cell.candidate),
    ...details,
  });
}

export interface LaunchContext extends WorkContext {
  /** Set only by the approval gate: the number of the attempt that was approved. */
  approved?: { attempt: number };
  /** Set when an earlier drive of the same candidate showed that this one cannot start. */
  stopReason?: string;
}

/** Runs an approved drive, and returns its stored attempt. */
export async function launch(
  cell: Cell,
  spec: LaunchSpec,
  context: LaunchContext,
): Promise<AttemptStatus> {
  await withCellLock(cell, () => runAndRecord(cell, spec, context));
  return readStoredAttempt(cell, context.key);
}

/** Claim, agent, patch, record. Once the claim is written, a crash loses nothing. */
async function runAndRecord(cell: Cell, spec: LaunchSpec, context: LaunchContext): Promise<void> {
  const { bug, candidate } = cell;
  const { approved, stopReason, signal } = context;
  if (!approved) throw new Error('A paid drive was started without an approval.');
  refuseIfOutdated(cell, approved.attempt);
  const access = await resolveAccess(candidate);
  const blocker = stopReason ? `not started: ${stopReason}` : access.problems[0];
  if (blocker) {
    const result = { ended: 'pending', reason: blocker, seconds: null, usage: null } as const;
    return closeEntry(openEntry(cell, spec.claim, approved.attempt), spec.claim, result, NO_CHANGE);
  }

  const { runAgent } = await import('./run-agent.ts');
  const agentWorkspace = await AgentWorkspace.create(cell, spec.tree, spec.layers, signal);
  access.secrets.add(secretsIn(bug.settings.env));
  const ended = await agentWorkspace.use(context, async ({ workspace, readLogs }) => {
    const task = { bug, candidate, access, prompt: spec.prompt, workspace };
    agentWorkspace.saveSecrets(access.secrets);
    installAgent(task);
    const claim = { ...spec.claim, cli_version: await readAgentVersion(task, signal) };
    signal.throwIfAborted();
    const entry = openEntry(cell, claim, approved.attempt, spec.prompt);
    const endings = await runAgent(task, { entry, signal });
    addToNote(cell.slot, { endings });
    return { entry, claim, endings, secrets: access.secrets, servicesLog: readLogs() };
  });
  await notingFault(cell, () => storeWork(agentWorkspace, ended));
}

/** A long plan leaves time for things to change between its approval and a drive's turn. */
export function refuseIfOutdated(cell: Cell, approvedAttempt: number): void {
  const { candidate } = cell;
  if (cell.slot.nextNumber !== approvedAttempt) {
    throw new Error(
      'Another bakeoff has driven this cell since the approval, so this one did not.',
    );
  }
  if (canonical(readFileDigests(candidate)) !== canonical(loadedFileDigests(candidate))) {
    const problem = `The mount or files of ${candidate.key} changed after the approval.`;
    throw new Error(`${problem} Run again for a new plan.`);
  }
}
