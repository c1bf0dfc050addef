import { objectsIn } from '../../adapters/git/snapshot.ts';
import type { Armed } from '../arm/arm.ts';
import type { Cell } from '../bench/cell.ts';
import type { Bug } from '../bench/project.ts';
import { remember } from '../bench/remember.ts';
import { accessOf } from '../drive/access.ts';
import type { Facts } from '../inspect.ts';
import { type Layer, layerPaths } from '../install/layer.ts';
import { getOrAdd } from '../maps.ts';
import { snapshotPath } from '../snapshot.ts';
import { type Answer, answerOf } from './answer.ts';
import { blocks, type Finding } from './finding.ts';
import { findInBrought, findInDependencies } from './in-files.ts';
import { findInTicket, leaksIn } from './in-text.ts';

export interface Exhibits {
  facts: Facts;
  arming: Armed;
  layer: Layer;
}

interface Searches {
  answer?: Promise<Answer>;
  /** By the path searched. A bug's cells share most of what they see, and each place is read once. */
  places: Map<string, Promise<Finding[]>>;
}

const searchesOf = remember((_: Bug): Searches => ({ places: new Map() }));

/** Searches the prompt, the snapshot, the dependency layer, and what the candidate brings. */
export async function findInCell(
  { bug, candidate }: Cell,
  { facts, arming, layer }: Exhibits,
): Promise<Finding[]> {
  const searches = searchesOf(bug);
  searches.answer ??= answerOf(bug, facts, arming.proof);
  const answer = await searches.answer;
  const once = (
    path: string,
    search: (path: string, answer: Answer) => Promise<Finding[]>,
  ): Promise<Finding[]> => getOrAdd(searches.places, path, () => search(path, answer));
  const brought = [
    ...candidate.mount,
    ...Object.values(candidate.files),
    ...(await accessOf(candidate)).agentFolders,
  ];
  const found = await Promise.all([
    once('the ticket', async () => findInTicket(bug, answer)),
    once(snapshotPath(bug.project, facts.baseline), (path) => findInSnapshot(path, bug, facts)),
    ...layerPaths(bug.project, [layer]).map((path) => once(path, findInDependencies)),
    ...brought.map((path) => once(path, findInBrought)),
    candidate.agent === 'kitsoki'
      ? leaksIn(mcpHandoff(bug), "The handoff's id or test_cmd", answer)
      : [],
  ]);
  return found.flat();
}

/** Its files are the baseline's, which is no leak. Its repository must hold nothing besides them and one commit. */
async function findInSnapshot(path: string, bug: Bug, facts: Facts): Promise<Finding[]> {
  const expected = await bug.project.mirror.objectsOf(facts.baseline);
  const others = [...(await objectsIn(path))].filter((id) => !expected.has(id));
  return others.length === 1
    ? []
    : [blocks('fix-object', 'The worktree holds git objects that are not of the baseline.')];
}

/** What the kitsoki agent is told besides the prompt. */
export function mcpHandoff(bug: Bug): string {
  return `${bug.id}\n${bug.settings.suiteCommand ?? ''}`;
}
