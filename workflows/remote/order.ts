import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, isAbsolute, join, relative } from 'node:path';
import type { Mirror } from '../../adapters/git/mirror.ts';
import { isInside, withScratch } from '../../adapters/system/folders.ts';
import { withLock } from '../../cache/lock.ts';
import type { RemoteCache } from '../../cache/remote.ts';
import type { Bench } from '../../domain/bench/bench.ts';
import type { Candidate } from '../../domain/bench/candidates.ts';
import { getOrAdd, memoize } from '../../domain/bench/maps.ts';
import type { Bug } from '../../domain/bench/project.ts';
import type { ResolvedBug } from '../../domain/bench/resolved-bug.ts';
import {
  fromPortable,
  type PortableBug,
  packTrees,
  toPortable,
  treesOf,
  unpackTrees,
} from '../../domain/environment/portable-bug.ts';
import { findExactVersions } from '../../domain/environment/tool-versions.ts';
import type { Claim, Proof } from '../../domain/evidence/documents.ts';
import type { Proved } from '../../domain/judge/arming.ts';
import { mapTexts } from '../../manifest/mcp-servers.ts';
import type { CandidateSpec } from '../../manifest/types.ts';
import { receiveFolder, sendFolder } from './transfer.ts';

/** `layer` is the key of the coordinator's dependencies, and `patch` is in base64. */
export type TestWork =
  | { rule: 'prove'; layer: string }
  | { rule: 'arm'; layer: string; proved: Proved }
  | { rule: 'score'; layer: string; proof: Proof; patch: string };

export interface DriveWork {
  rule: 'drive';
  candidate: CandidateSpec;
  trial: number;
  round?: string;
  prompt: string;
  claim: Claim;
  /** The candidate's `mount` and `files`, in the shared cache. */
  brought: string[];
}

export type Work = TestWork | DriveWork;

// A worker keeps a drive's order on disk, so its keys must stay as they are.

/** All that a worker needs for one task. It shares no disk with the coordinator. */
export interface Order<Kind extends Work = Work> extends PortableBug {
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
  const trees = await getOrAdd(packsSent(remote), treesOf(resolved).join(), () =>
    sendPack(remote, bug.mirror, resolved),
  );
  // A verdict needs the coordinator's very release, so that is the one for a worker to install.
  const toolchain = 'layer' in work ? await findExactVersions(bug) : bug.settings.toolchain;
  const settings = { ...bug.settings, toolchain };
  return { ...toPortable({ ...bug, settings }, resolved), trees, work };
}

function sendPack(remote: RemoteCache, mirror: Mirror, resolved: ResolvedBug): Promise<string[]> {
  return withScratch(async (scratch) => {
    const pack = join(scratch, 'pack');
    writeFileSync(pack, await packTrees(mirror, resolved));
    return remote.putFile(pack);
  });
}

/** The order's bug in a worker's bench, with its trees at hand. */
export async function bugOfOrder(remote: RemoteCache, bench: Bench, order: Order): Promise<Bug> {
  const bug = fromPortable(bench, order);
  await withLock(bench.records.lockPath(`mirror ${bug.project.id}`), () =>
    receivePack(remote, order.trees, bug.mirror),
  );
  return bug;
}

function receivePack(remote: RemoteCache, parts: string[], mirror: Mirror): Promise<void> {
  return withScratch(async (scratch) => {
    const pack = join(scratch, 'pack');
    if (!(await remote.getFile(parts, pack)))
      throw new Error('The shared cache has lost the trees.');
    await unpackTrees(mirror, readFileSync(pack));
  });
}

/** The same candidate with its `mount` and `files` below `root`. Its servers have been read. */
function movedTo<Spec extends CandidateSpec>(root: string, candidate: Spec): Spec {
  const mount = candidate.mount.map((path, index) => join(root, `mount-${index}`, basename(path)));
  const files = Object.keys(candidate.files).map((target, index) => [
    target,
    join(root, `file-${index}`),
  ]);
  const moved = (word: string): string => {
    const index = candidate.mount.findIndex((path) => isAbsolute(word) && isInside(word, path));
    const [from, to] = [candidate.mount[index], mount[index]];
    return from && to ? join(to, relative(from, word)) : word;
  };
  const mcp = candidate.mcp && mapTexts(candidate.mcp, moved);
  return { ...candidate, mount, files: Object.fromEntries(files), mcp, mcpFile: undefined };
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
