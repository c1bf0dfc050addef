import { hasProbe } from '../domain/attempt/probe/clis.ts';
import { type ProbeResult, probeAgent, readProbeInputs } from '../domain/attempt/probe/probe.ts';
import type { ProbeSubject } from '../domain/attempt/probe/setup.ts';
import { engineOf } from '../domain/bench/bench.ts';
import type { Cell } from '../domain/bench/cell.ts';
import { readCellState } from '../domain/evidence/cell-state.ts';
import { defineRule, type TasksFor } from '../pipeline/rule.ts';

/**
 * Tries a candidate's CLI on a scripted model, and its MCP servers, for free. It passes even if the CLI is broken, so
 * that the drive can record its cell as pending.
 */
export const probe = defineRule({
  name: 'probe',
  version: 2,
  id: ({ candidate, project }: ProbeSubject) =>
    engineOf(candidate.bench) ? `${candidate.key} in ${project.id}` : candidate.key,
  inputs: (subject) => readProbeInputs(subject),
  run: (subject, _, { signal }) => probeAgent(subject, signal),
  isFinal: ({ status }: ProbeResult) => status !== 'broken',
  describe: (result: ProbeResult) => (result.status === 'broken' ? result.cause : result.status),
});

/** A drive's gate. A cell that needs no drive starts no CLI. */
export function probeGate(cell: Cell): TasksFor<{ probe?: ProbeResult }> {
  const { agent, mcp } = cell.candidate;
  const isNeeded = (hasProbe(agent) || mcp) && readCellState(cell).needsDrive;
  return isNeeded ? { probe: probe({ candidate: cell.candidate, project: cell.bug.project }) } : {};
}
