import type { Finding } from '../audit/finding.ts';
import { isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { promptOf } from '../bench/prompt.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import type { Layer } from '../environment/layer.ts';
import { type AttemptStatus, readStoredAttempt } from '../evidence/attempts.ts';
import { claimForAgent, type LaunchContext, type LaunchSpec, launch } from './launch.ts';
import { describeProbe, type ProbeResult, probeAgent } from './probe/probe.ts';
import { claimOf, NO_CHANGE, recordWithoutLaunch, withCellLock } from './record.ts';

export async function createLaunchSpec(
  cell: Cell,
  { resolved, findings, layer, buildCache }: DriveInputs,
): Promise<LaunchSpec> {
  const waivers = findings.filter(({ severity }) => severity === 'waived').map(({ name }) => name);
  const claim = await claimForAgent(cell, resolved, { install: layer.key, waivers });
  return {
    prompt: promptOf(cell.bug),
    tree: resolved.baseline,
    layers: [layer, buildCache],
    claim,
  };
}

async function applyControl(cell: Cell, resolved: ResolvedBug): Promise<void> {
  const isReference = cell.candidate.agent === 'reference';
  const change = isReference
    ? { patch: await cell.bug.mirror.diff(resolved.baseline, resolved.reference) }
    : NO_CHANGE;
  const reason = isReference ? 'applied the real fix' : 'changed nothing';
  recordWithoutLaunch(
    cell,
    claimOf(cell, resolved, { origin: 'control' }),
    { ended: 'finished', reason },
    change,
  );
}

export interface DriveInputs {
  resolved: ResolvedBug;
  findings: Finding[];
  layer: Layer;
  buildCache: Layer;
  /** Absent where the ledger showed no need of a drive, or the agent has no probe. */
  probe?: ProbeResult;
}

/**
 * Makes the cell's attempt on this machine: a control's at once, and an agent's by launching it.
 */
export async function driveCell(
  cell: Cell,
  inputs: DriveInputs,
  context: LaunchContext,
): Promise<AttemptStatus> {
  if (!isControl(cell.candidate))
    return launchUnlessBroken(cell, await createLaunchSpec(cell, inputs), inputs.probe, context);
  await withCellLock(cell, () => applyControl(cell, inputs.resolved));
  return readStoredAttempt(cell, context.key);
}

/** Launches the agent, or records the cell as pending if its CLI is broken. */
export async function launchUnlessBroken(
  cell: Cell,
  spec: LaunchSpec,
  probed: ProbeResult | undefined,
  context: LaunchContext,
): Promise<AttemptStatus> {
  if (context.stopReason) return launch(cell, spec, context);
  // The repository can show an attempt to be stale that the ledger took for current.
  const probe =
    probed ??
    (await probeAgent({ candidate: cell.candidate, project: cell.bug.project }, context.signal));
  const stopReason = probe.status === 'broken' ? describeProbe(probe) : undefined;
  return launch(cell, spec, { ...context, stopReason });
}
