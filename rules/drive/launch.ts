import { canonical } from '../../cache/digest.ts';
import type { Terms } from '../../pipeline/plan.ts';
import type { RunContext } from '../../pipeline/rule.ts';
import type { Finding } from '../audit/finding.ts';
import { sandboxOf } from '../bench/bench.ts';
import { contentsOf, readContents } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import type { Claim } from '../evidence/documents.ts';
import type { Facts } from '../inspect.ts';
import type { Layer } from '../install/layer.ts';
import { accessOf } from './access.ts';
import { Desk } from './desk.ts';
import { equip, versionOf } from './job.ts';
import { claimOf, closeEntry, NO_CHANGE, openEntry } from './record.ts';
import { runAgent } from './run-agent.ts';

export interface Provisions {
  facts: Facts;
  findings: Finding[];
  layer: Layer;
  buildCache: Layer;
}

/** What the agent is asked, and the tree that it starts from. */
export interface Brief {
  prompt: string;
  tree: string;
  layers: Layer[];
  claim: Claim;
}

export async function claimForAgent(
  cell: Cell,
  facts: Facts,
  details: Partial<Claim>,
): Promise<Claim> {
  const { env, billing } = await accessOf(cell.candidate);
  const { isolation } = await sandboxOf(cell.candidate.bench);
  const variables = Object.keys(env).filter((name) => env[name] !== undefined);
  const network = isolation === 'none' ? 'open' : cell.candidate.network;
  return claimOf(cell, facts, {
    origin: 'agent',
    isolation,
    network,
    billing,
    variables,
    ...details,
  });
}

/** Runs an approved drive: claim, agent, patch, record. Once the claim is written, a crash loses nothing. */
export async function launch(cell: Cell, brief: Brief, context: RunContext): Promise<void> {
  const { bug, candidate } = cell;
  const { approved, halted, signal } = context;
  if (!approved) throw new Error('A paid drive was started without an approval.');
  refuseIfOutdated(cell, approved);
  const access = await accessOf(candidate);
  const blocker = halted ? `not started: ${halted}` : access.problems[0];
  if (blocker) {
    const result = { ended: 'pending', reason: blocker, seconds: null, usage: null } as const;
    return closeEntry(
      openEntry(cell, brief.claim, approved.attempt),
      brief.claim,
      result,
      NO_CHANGE,
    );
  }

  const desk = await Desk.set(cell, brief.tree, brief.layers, signal);
  const assignment = { bug, candidate, access, prompt: brief.prompt, workspace: desk.workspace };
  equip(assignment);
  const claim = { ...brief.claim, cli_version: await versionOf(assignment, signal) };
  signal.throwIfAborted();
  const entry = openEntry(cell, claim, approved.attempt, brief.prompt);
  const { result, capture } = await runAgent(assignment, { desk, entry, signal });
  closeEntry(entry, claim, result, capture);
  await desk.clear();
}

/** A long plan leaves time for things to change between its approval and a drive's turn. */
export function refuseIfOutdated(cell: Cell, approved: Terms): void {
  const { candidate } = cell;
  if (candidate.bench.ledger.nextNumber(cell.name) !== approved.attempt) {
    throw new Error(
      'Another bakeoff has driven this cell since the approval, so this one did not.',
    );
  }
  if (canonical(readContents(candidate)) !== canonical(contentsOf(candidate))) {
    throw new Error(
      `The mount or files of ${candidate.key} changed after the approval. Run again for a new plan.`,
    );
  }
}
