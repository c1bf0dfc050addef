import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { withScratch } from '../../adapters/folders.ts';
import { Mirror } from '../../adapters/git/mirror.ts';
import { withLock } from '../../cache/lock.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import type { BugSpec, CandidateSpec, ProjectSpec } from '../../manifest/types.ts';
import type { Proof } from '../arm/proof.ts';
import type { Bench } from '../bench/bench.ts';
import type { Candidate } from '../bench/candidates.ts';
import type { Bug, Project } from '../bench/project.ts';
import { remember } from '../bench/remember.ts';
import type { Claim } from '../evidence/documents.ts';
import type { Facts } from '../inspect.ts';
import { getOrAdd } from '../maps.ts';
import { receiveFolder, sendFolder } from './parcel.ts';

/** `layer` is the key of the coordinator's dependencies, and `patch` is in base64. */
export type TestWork =
  { rule: 'arm'; layer: string } | { rule: 'score'; layer: string; proof: Proof; patch: string };

export interface DriveWork {
  rule: 'drive';
  candidate: CandidateSpec;
  trial: number;
  prompt: string;
  claim: Claim;
  /** The candidate's `mount` and `files`, as a parcel. */
  brought: string[];
}

export type Work = TestWork | DriveWork;

/** All that a worker needs for one task. It shares no disk with the coordinator, and never sees the history. */
export interface Order<Kind extends Work = Work> {
  project: ProjectSpec;
  bug: BugSpec & Pick<Bug, 'name' | 'oracleText'>;
  facts: Facts;
  /** A git pack of the bug's trees. */
  trees: string[];
  work: Kind;
}

const packsSent = remember((_: RemoteCache) => new Map<string, Promise<string[]>>());

export async function orderFor(
  remote: RemoteCache,
  bug: Bug,
  facts: Facts,
  work: Work,
): Promise<Order> {
  const { project: _, ...spec } = bug;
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
  const installs = Object.values(facts.installs).flatMap((plan) => plan.work?.tree ?? []);
  const input = `${[facts.baseline, facts.fix, facts.reference, ...installs].join('\n')}\n`;
  const trees = await getOrAdd(packsSent(remote), input, () =>
    sendPack(remote, bug.project.mirror, input),
  );
  return { project, bug: spec, facts, trees, work };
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
  return { ...order.bug, project };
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

export function sendBrought(remote: RemoteCache, candidate: Candidate): Promise<string[]> {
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
