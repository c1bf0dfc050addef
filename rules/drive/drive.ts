import type { Key } from '../../pipeline/key.ts';
import type { Terms } from '../../pipeline/plan.ts';
import { defineRule, type RunContext, type Stored } from '../../pipeline/rule.ts';
import { audit } from '../audit/audit.ts';
import { sandboxOf } from '../bench/bench.ts';
import { isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { costOf } from '../evidence/cost.ts';
import { type Recorded, type Standing, standingOf } from '../evidence/standing.ts';
import { type Facts, inspect } from '../inspect.ts';
import { install } from '../install/install.ts';
import { warm } from '../install/warm.ts';
import { promptOf } from '../prepare/prompt.ts';
import { snapshot } from '../snapshot.ts';
import { accessOf } from './access.ts';
import { DRIVE, driveKey } from './key.ts';
import { type Brief, claimForAgent, launch, type Provisions } from './launch.ts';
import { claimOf, holding, NO_CHANGE, recordAtOnce } from './record.ts';

export type Usable = Standing & Recorded;

/** What every rule that pays an agent declares. */
export const PAID_ATTEMPT = {
  stored: storedAttempt,
  passes: (standing: Standing): standing is Usable => standing.status === 'usable',
  settled: ({ status }: Standing) => status !== 'pending' && status !== 'interrupted',
  paid: {
    terms: termsOf,
    cost: (cell: Cell, standing: Standing): number | null =>
      'attempt' in standing ? costOf(standing.attempt, cell.candidate.price).usd : null,
    halts: (standing: Standing): string | undefined =>
      standing.status === 'pending' ? standing.attempt.reason : undefined,
  },
};

/** Lets the candidate try the bug. It costs money, and its results live in the ledger. */
export const drive = defineRule({
  ...DRIVE,
  id: (cell: Cell) => cell.name,
  needs: (cell) => ({ facts: inspect(cell.bug) }),
  gates: (cell) => ({
    findings: audit(cell),
    worktree: snapshot(cell.bug),
    layer: install.baseline(cell.bug),
    buildCache: warm.baseline(cell.bug),
  }),
  inputs: (cell, { facts }) => driveKey(cell, facts).inputs,
  run: (cell, provisions, context) => driveCell(cell, provisions, context),
  ...PAID_ATTEMPT,
});

function storedAttempt(cell: Cell, key: Key): Stored<Standing> | undefined {
  const standing = standingOf(cell, () => key.inputs);
  if (standing?.status !== 'stale') return standing && { key, output: standing };
  const outdated = Object.fromEntries(standing.changed.map((name) => [name, 'as it was']));
  return { key: { ...key, inputs: { ...key.inputs, ...outdated } }, output: standing };
}

async function termsOf(cell: Cell): Promise<Terms | undefined> {
  const { candidate } = cell;
  const { bench } = cell.bug.project;
  if (isControl(candidate)) return undefined;
  const { isolation } = await sandboxOf(bench);
  const { billing } = await accessOf(candidate);
  return {
    attempt: bench.ledger.nextNumber(cell.name),
    cap: candidate.maxCostUsd ?? null,
    group: candidate.key,
    conditions: {
      timeout_s: candidate.timeoutMs / 1000,
      isolation,
      network: candidate.network,
      billing,
    },
  };
}

async function driveCell(
  cell: Cell,
  provisions: Provisions,
  context: RunContext,
): Promise<Standing> {
  await holding(cell, async () => {
    if (isControl(cell.candidate)) return applyControl(cell, provisions.facts);
    return launch(cell, await briefOf(cell, provisions), context);
  });
  return currentStanding(cell, context.key);
}

export function currentStanding(cell: Cell, key: Key): Standing {
  const standing = standingOf(cell, () => key.inputs);
  if (!standing) throw new Error(`The attempt of ${cell.name} was not stored.`);
  return standing;
}

export async function briefOf(
  cell: Cell,
  { facts, findings, layer, buildCache }: Provisions,
): Promise<Brief> {
  const waivers = findings.filter(({ severity }) => severity === 'waived').map(({ name }) => name);
  const claim = await claimForAgent(cell, facts, { install: layer.key, waivers });
  return { prompt: promptOf(cell.bug), tree: facts.baseline, layers: [layer, buildCache], claim };
}

async function applyControl(cell: Cell, facts: Facts): Promise<void> {
  const isReference = cell.candidate.agent === 'reference';
  const change = isReference
    ? { patch: await cell.bug.project.mirror.diff(facts.baseline, facts.reference) }
    : NO_CHANGE;
  const reason = isReference ? 'applied the real fix' : 'changed nothing';
  recordAtOnce(
    cell,
    claimOf(cell, facts, { origin: 'control' }),
    { ended: 'finished', reason },
    change,
  );
}
