import { findAgent } from '../../adapters/agents/index.ts';
import { objectsIn } from '../../adapters/git/snapshot.ts';
import { digestOf } from '../../cache/digest.ts';
import { type Candidate, isControl } from '../bench/candidates.ts';
import type { Cell } from '../bench/cell.ts';
import { getOrAdd, memoize } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import { type Layer, layerPaths } from '../environment/layer.ts';
import { snapshotPath } from '../environment/snapshot.ts';
import type { Armed } from '../judge/arming.ts';
import { blocks, type Finding } from './finding.ts';
import { findInCandidateFiles, findInDependencies } from './in-files.ts';
import { findInNotes, findInTicket, leaksIn } from './in-text.ts';
import { readSolution, type Solution } from './solution.ts';

export interface AuditInputs {
  resolved: ResolvedBug;
  arming: Armed;
  layer: Layer;
  /** What the agent brings of its own, such as Kitsoki's stories. */
  agentFolders: string[];
}

interface Searches {
  solution?: Promise<Solution>;
  /**
   * By the path searched. A bug's cells share most of what they see, and each place is read once.
   */
  places: Map<string, Promise<Finding[]>>;
}

const searchesOf = memoize((_: Bug): Searches => ({ places: new Map() }));

/** Searches the prompt, the snapshot, the dependency layer, and what the candidate brings. */
export async function findInCell(
  { bug, candidate }: Cell,
  { resolved, arming, layer, agentFolders }: AuditInputs,
): Promise<Finding[]> {
  const searches = searchesOf(bug);
  searches.solution ??= readSolution(bug, resolved, arming.proof);
  const solution = await searches.solution;
  const once = (
    path: string,
    search: (path: string, solution: Solution) => Promise<Finding[]>,
  ): Promise<Finding[]> => getOrAdd(searches.places, path, () => search(path, solution));
  const ofCandidate = [...candidate.mount, ...Object.values(candidate.files), ...agentFolders];
  const findings = await Promise.all([
    once('the ticket', async () => findInTicket(bug, solution)),
    once('the notes', async () => findInNotes(bug, solution)),
    once(snapshotPath(bug.bench.cache, resolved.baseline), (path) =>
      findInSnapshot(path, bug, resolved),
    ),
    ...layerPaths(bug.bench.cache, [layer]).map((path) => once(path, findInDependencies)),
    ...ofCandidate.map((path) => once(path, findInCandidateFiles)),
    leaksIn(extraPromptOf(bug, candidate) ?? '', "The handoff's id or test_cmd", solution),
  ]);
  return findings.flat();
}

/**
 * Its files are the baseline's, which is no leak. Its repository must hold nothing besides them and
 * one commit.
 */
async function findInSnapshot(path: string, bug: Bug, resolved: ResolvedBug): Promise<Finding[]> {
  const expected = await bug.mirror.objectsOf(resolved.baseline);
  const others = [...(await objectsIn(path))].filter((id) => !expected.has(id));
  return others.length === 1
    ? []
    : [blocks('fix-object', 'The worktree holds git objects that are not of the baseline.')];
}

/** What an agent is told besides the prompt, if anything. */
export function extraPromptOf(bug: Bug, candidate: Candidate): string | undefined {
  if (!findAgent(candidate.agent)?.readsTicket) return undefined;
  return `${bug.id}\n${bug.settings.suiteCommand ?? ''}`;
}

export const reviewDigest = memoize((bug: Bug): string =>
  digestOf([
    bug.needsReview,
    bug.reviewReason,
    bug.reviewed,
    bug.ticketSource,
    bug.exampleFrom,
    bug.auditAllow.toSorted(),
  ]),
);

export async function auditCell(cell: Cell, inputs: AuditInputs): Promise<Finding[]> {
  const findings = await findInCell(cell, inputs);
  return findings.map((finding) => {
    if (finding.severity !== 'blocks') return finding;
    if (cell.bug.auditAllow.includes(finding.name)) return { ...finding, severity: 'waived' };
    // A control reads nothing, so nothing can leak to it.
    return isControl(cell.candidate) ? { ...finding, severity: 'warns' } : finding;
  });
}
