import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { withScratch } from '../../adapters/folders.ts';
import { Mirror } from '../../adapters/git/mirror.ts';
import { withLock } from '../../cache/lock.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import type { Bench } from '../../domain/bench/bench.ts';
import type { Candidate } from '../../domain/bench/candidates.ts';
import { getOrAdd, memoize } from '../../domain/bench/maps.ts';
import { type Bug, type Project, placeBug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import type { Claim, Proof } from '../../domain/evidence/documents.ts';
import type { BugSpec, CandidateSpec, ProjectSpec } from '../../manifest/types.ts';
import { receiveFolder, sendFolder } from './transfer.ts';

/** `layer` is the key of the coordinator's dependencies, and `patch` is in base64. */
export type TestWork =
  { rule: 'arm'; layer: string } | { rule: 'score'; layer: string; proof: Proof; patch: string };

export interface DriveWork {
  rule: 'drive';
  candidate: CandidateSpec;
  trial: number;
  prompt: string;
  claim: Claim;
  /** The candidate's `mount` and `files`, in the shared cache. */
  brought: string[];
}

export type Work = TestWork | DriveWork;

// A worker keeps a drive's order on disk, so its keys must stay as they are.

/**
 * All that a worker needs for one task. It shares no disk with the coordinator, and never sees the
 * history.
 */
export interface Order<Kind extends Work = Work> {
  project: ProjectSpec;
  bug: BugSpec & Pick<Bug, 'name' | 'oracleText'>;
  facts: ResolvedBug;
  /** A git pack of the bug's trees. */
  trees: string[];
  work: Kind;
}

const packsSent = memoize((_: RemoteCache) => new Map<string, Promise<string[]>>());

export async function orderFor(
  remote: RemoteCache,
  bug: Bug,
  resolved: ResolvedBug,
  work: Work,
): Promise<Order> {
  const { bench: _bench, project: _project, mirror, proofs: _proofs, label: _label, ...spec } = bug;
  const { id, title, localOnly, leaveOut, tools, settings } = bug.project;
  const project = {
    id,
    title,
    localOnly,
    leaveOut,
    tools,
    settings,
    repo: 'https://example.invalid',
    repoEnvs: [],
  };
  const installs = Object.values(resolved.installs).flatMap((plan) => plan.work?.tree ?? []);
  const objects = [resolved.baseline, resolved.fix, resolved.reference, ...installs];
  const input = `${objects.join('\n')}\n`;
  const trees = await getOrAdd(packsSent(remote), input, () => sendPack(remote, mirror, input));
  return { project, bug: spec, facts: resolved, trees, work };
}

function sendPack(remote: RemoteCache, mirror: Mirror, input: string): Promise<string[]> {
  return withScratch(async (scratch) => {
    const pack = join(scratch, 'pack');
    writeFileSync(
      pack,
      await mirror.run(['pack-objects', '--quiet', '--revs', '--stdout'], { input }),
    );
    return remote.putFile(pack);
  });
}

/** The order's bug in a worker's bench, with its trees at hand. */
export async function bugOfOrder(remote: RemoteCache, bench: Bench, order: Order): Promise<Bug> {
  const mirror = new Mirror(join(bench.cache, 'mirrors', `${order.project.id}.git`));
  const manifestPath = join(bench.root, 'manifest.yaml');
  const project: Project = {
    ...order.project,
    bench,
    mirror,
    manifestPath,
    bugs: [],
    warnings: [],
  };
  await withLock(bench.records.lockPath(`mirror ${project.id}`), () =>
    receivePack(remote, order.trees, mirror),
  );
  return placeBug(project, order.bug);
}

function receivePack(remote: RemoteCache, parts: string[], mirror: Mirror): Promise<void> {
  return withScratch(async (scratch) => {
    const pack = join(scratch, 'pack');
    if (!(await remote.getFile(parts, pack)))
      throw new Error('The shared cache has lost the trees.');
    if (!mirror.exists) await mirror.createEmpty();
    await mirror.run(['index-pack', '--stdin'], { input: readFileSync(pack) });
  });
}

/** The same candidate with its `mount` and `files` below `root`. */
function movedTo<Spec extends CandidateSpec>(root: string, candidate: Spec): Spec {
  const mount = candidate.mount.map((path, index) => join(root, `mount-${index}`, basename(path)));
  const files = Object.keys(candidate.files).map((target, index) => [
    target,
    join(root, `file-${index}`),
  ]);
  return { ...candidate, mount, files: Object.fromEntries(files) };
}

export function sendCandidateFiles(remote: RemoteCache, candidate: Candidate): Promise<string[]> {
  const pathsOf = ({ mount, files }: CandidateSpec): string[] => [
    ...mount,
    ...Object.values(files),
  ];
  return withScratch((scratch) => {
    const targets = pathsOf(movedTo(scratch, candidate));
    for (const [index, path] of pathsOf(candidate).entries()) {
      cpSync(path, targets[index] ?? '', { recursive: true, verbatimSymlinks: true });
    }
    return sendFolder(remote, scratch);
  });
}

export async function candidateOfOrder(
  remote: RemoteCache,
  bench: Bench,
  work: DriveWork,
): Promise<Candidate> {
  const folder = join(bench.artifacts, 'brought');
  if (!(await receiveFolder(remote, work.brought, folder))) {
    throw new Error("The shared cache has lost the candidate's files.");
  }
  return { ...movedTo(folder, work.candidate), bench, folder: bench.root };
}
