import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { findAgent } from '../../adapters/agents/index.ts';
import { moveFolder, withScratch } from '../../adapters/system/folders.ts';
import { digestOf } from '../../cache/digest.ts';
import { withLock } from '../../cache/lock.ts';
import type { Candidate } from '../bench/candidates.ts';
import { findImage, type WorkspaceOwner } from '../environment/image.ts';
import { installAgent } from './agent-install.ts';

export function packageOf(candidate: Candidate): string | undefined {
  return candidate.package ?? findAgent(candidate.agent)?.package;
}

/**
 * For a container: a folder with Linux builds of Node and of the candidate's CLI. It is installed
 * once for each package and image, and is in no drive's key.
 */
export async function obtainAgentLayer(
  candidate: Candidate,
  owner: WorkspaceOwner,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { bench } = candidate;
  const image = await findImage(owner);
  if (!image) return undefined;
  const request = { image, name: packageOf(candidate), clis: await findKnownClis(candidate) };
  const key = digestOf(request).slice(0, 16);
  const layer = join(bench.cache, 'agents', key);
  const install = async (scratch: string): Promise<void> => {
    const folder = join(scratch, 'agent');
    await installAgent({ ...request, bench, folder, signal });
    await moveFolder(folder, layer);
  };
  const installOnce = async (): Promise<void> => {
    if (!existsSync(layer)) await withScratch(install, join(bench.cache, 'tmp'));
  };
  await withLock(bench.records.lockPath(`agent ${key}`), installOnce, signal);
  return layer;
}

/** None for an acp or command candidate, whose program might do anything with --version. */
async function findKnownClis(candidate: Candidate): Promise<string[]> {
  const agent = findAgent(candidate.agent);
  return agent?.package ? (await agent.needs(candidate)).programs : [];
}
