import { launchUnlessBroken } from '../domain/attempt/drive.ts';
import { claimForAgent } from '../domain/attempt/launch.ts';
import type { ProbeResult } from '../domain/attempt/probe/probe.ts';
import type { Cell } from '../domain/bench/cell.ts';
import type { ResolvedBug } from '../domain/bench/resolved-bug.ts';
import type { Layer } from '../domain/environment/layer.ts';
import type { AttemptStatus, UsableAttempt } from '../domain/evidence/attempts.ts';
import type { Claim } from '../domain/evidence/documents.ts';
import { DRIVE } from '../domain/evidence/drive-key.ts';
import { defineRule } from '../pipeline/rule.ts';
import { PAID_ATTEMPT } from './drive.ts';
import { inspect } from './inspect.ts';
import { install } from './install.ts';
import { probeGate } from './probe.ts';
import { snapshot } from './snapshot.ts';
import { warm } from './warm.ts';

/** A cell on a worker, with what its coordinator has had approved and has claimed. */
export interface OrderedCell extends Cell {
  prompt: string;
  claim: Claim;
}

interface Gates {
  worktree: string;
  layer: Layer;
  buildCache: Layer;
  probe?: ProbeResult;
}

/** A worker's half of a drive. The coordinator has audited it already. */
export const orderedDrive = defineRule<
  OrderedCell,
  { resolved: ResolvedBug },
  Gates,
  AttemptStatus,
  UsableAttempt
>({
  ...DRIVE,
  ...PAID_ATTEMPT,
  id: (cell: OrderedCell) => cell.name,
  needs: (cell) => ({ resolved: inspect(cell.bug) }),
  gates: (cell) => ({
    worktree: snapshot(cell.bug),
    layer: install.baseline(cell.bug),
    buildCache: warm.baseline(cell.bug),
    ...probeGate(cell),
  }),
  inputs: (cell) => cell.claim.key.inputs,
  async run(cell, { resolved, worktree, layer, buildCache, probe }, context) {
    const { key, waivers, order } = cell.claim;
    const claim = await claimForAgent(cell, resolved, { key, waivers, order, install: layer.key });
    const spec = { prompt: cell.prompt, tree: worktree, layers: [layer, buildCache], claim };
    return launchUnlessBroken(cell, spec, probe, context);
  },
});
