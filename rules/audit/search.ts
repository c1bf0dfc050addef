import { objectsIn } from '../../adapters/git/snapshot.ts';
import type { Armed } from '../arm/arm.ts';
import type { Cell } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import type { Facts } from '../inspect.ts';
import type { Layer } from '../install/layer.ts';
import { snapshotPath } from '../snapshot.ts';
import { blocks, type Finding } from './finding.ts';

export interface Evidence {
  facts: Facts;
  arming: Armed;
  layer: Layer;
}

export async function findInCell({ bug }: Cell, { facts }: Evidence): Promise<Finding[]> {
  return [...findInTicket(bug, facts), ...(await findInSnapshot(bug, facts))];
}

function findInTicket(bug: Bug, facts: Facts): Finding[] {
  const text = `${bug.title} ${bug.ticket}`.trim();
  if (!text) return [blocks('weak-prompt', 'The bug has no title or ticket. Say what a user would have reported.')];
  if (!text.toLowerCase().includes(facts.commits.fix.slice(0, 7))) return [];
  return [blocks('fix-sha', "The prompt holds the fix's commit id. Remove it.")];
}

async function findInSnapshot(bug: Bug, facts: Facts): Promise<Finding[]> {
  const own = await objectsIn(snapshotPath(bug.project, facts.baseline));
  return own.has(facts.commits.fix) || own.has(facts.fix) ? [blocks('fix-object', 'The worktree holds the fix.')] : [];
}
