import type { Key } from '../cache/key.ts';
import { resolveAccess } from '../domain/attempt/access.ts';
import { findCapHolder } from '../domain/attempt/caps.ts';
import { driveCell } from '../domain/attempt/drive.ts';
import type { Workers } from '../domain/attempt/workers.ts';
import { findSandbox } from '../domain/bench/bench.ts';
import { isControl } from '../domain/bench/candidates.ts';
import type { Cell } from '../domain/bench/cell.ts';
import {
  type AttemptStatus,
  describeDrive,
  readAttemptStatus,
  stopReasonOf,
  type UsableAttempt,
} from '../domain/evidence/attempts.ts';
import { costOf } from '../domain/evidence/cost.ts';
import { DRIVE, driveKey } from '../domain/evidence/drive-key.ts';
import { defineRule, type Lookup, type Terms } from '../pipeline/rule.ts';
import { audit } from './audit.ts';
import { inspect } from './inspect.ts';
import { install } from './install.ts';
import { probeGate } from './probe.ts';
import { snapshot } from './snapshot.ts';
import { warm } from './warm.ts';

/** What every rule that pays an agent declares. */
export const PAID_ATTEMPT = {
  stored: storedAttempt,
  passes: (attemptStatus: AttemptStatus): attemptStatus is UsableAttempt =>
    attemptStatus.status === 'usable',
  describe: describeDrive,
  isFinal: ({ status }: AttemptStatus) => status !== 'pending' && status !== 'interrupted',
  paid: {
    terms: readTerms,
    cost: (cell: Cell, attemptStatus: AttemptStatus): number | null =>
      'attempt' in attemptStatus ? costOf(attemptStatus.attempt, cell.candidate).usd : null,
    stopReason: stopReasonOf,
  },
};

/** Lets the candidate try the bug. It costs money, and its results live in the ledger. */
export const drive = defineRule({
  ...DRIVE,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ resolved: inspect(cell.bug) }),
  gates: (cell) => ({
    findings: audit(cell),
    worktree: snapshot(cell.bug),
    layer: install.baseline(cell.bug),
    buildCache: warm.baseline(cell.bug),
    ...probeGate(cell),
  }),
  inputs: (cell, { resolved }) => driveKey(cell, resolved).inputs,
  run: (cell, inputs, context) => driveCell(cell, inputs, context),
  runOnWorker(cell, inputs, context, workers: Workers) {
    const startsAgent = context.approved && !context.stopReason;
    return startsAgent ? workers.drive(cell, inputs, context) : driveCell(cell, inputs, context);
  },
  ...PAID_ATTEMPT,
});

function storedAttempt(cell: Cell, key: Key): Lookup<AttemptStatus> {
  const status = readAttemptStatus(cell, () => key.inputs);
  if (!status) return { found: false, changed: [] };
  if (status.status === 'stale') return { found: false, changed: status.changed };
  return { found: true, output: status };
}

async function readTerms(cell: Cell): Promise<Terms | undefined> {
  const { bench, candidate } = cell;
  if (isControl(candidate)) return undefined;
  const { isolation } = await findSandbox(bench);
  const { billing } = await resolveAccess(candidate);
  const capHolder = await findCapHolder(candidate);
  return {
    attempt: cell.slot.nextNumber,
    cap: capHolder === 'timeout' ? null : (candidate.maxCostUsd ?? null),
    group: candidate.key,
    conditions: {
      timeout_s: candidate.timeoutMs / 1000,
      isolation,
      network: candidate.network,
      billing,
      cap_held_by: capHolder,
    },
  };
}
