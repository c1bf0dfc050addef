import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findAgent } from '../../adapters/agents/index.ts';
import { AGENT_LAYER, LAYER_NODE } from '../../adapters/sandbox/container/arguments.ts';
import { registryAccess } from '../../adapters/sandbox/registry-access.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { moveFolder, withScratch } from '../../adapters/system/folders.ts';
import { linesFromError } from '../../adapters/text/excerpt.ts';
import { quote } from '../../adapters/text/shell.ts';
import { digestOf } from '../../cache/digest.ts';
import { withLock } from '../../cache/lock.ts';
import { type Bench, engineOf, findSandbox } from '../bench/bench.ts';
import type { Candidate } from '../bench/candidates.ts';
import { INSTALL_TIMEOUT_MS } from '../environment/build-layer.ts';
import {
  findImage,
  HAS_NEW_NODE,
  NODE_IMAGE,
  obtainImage,
  type WorkspaceOwner,
} from '../environment/image.ts';
import { maskSecrets } from '../evidence/secrets.ts';
import { launcherFor } from './programs.ts';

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
  const name = packageOf(candidate);
  const key = digestOf({ image, name }).slice(0, 16);
  const layer = join(bench.cache, 'agents', key);
  const installOnce = async (): Promise<void> => {
    if (existsSync(layer)) return;
    const builder = await chooseBuilder(bench, image, signal);
    await withEmptyWorkspace(bench, builder, async (workspace) => {
      await moveFolder(await install(bench, workspace, name, signal), layer);
    });
  };
  await withLock(bench.records.lockPath(`agent ${key}`), installOnce, signal);
  return layer;
}

/** The project's own image if it has Node, since a program from there is sure to run there. */
async function chooseBuilder(
  bench: Bench,
  image: string,
  signal: AbortSignal,
): Promise<string | undefined> {
  const { code } = await withEmptyWorkspace(bench, image, (workspace) =>
    workspace.run({
      script: `${HAS_NEW_NODE} && command -v npm`,
      timeoutMs: INSTALL_TIMEOUT_MS,
      signal,
    }),
  );
  signal.throwIfAborted();
  const engine = engineOf(bench);
  return code === 0 ? image : engine && obtainImage(bench, engine, { name: NODE_IMAGE });
}

async function withEmptyWorkspace<Value>(
  bench: Bench,
  image: string | undefined,
  work: (workspace: Workspace) => Promise<Value>,
): Promise<Value> {
  const spec = { sandbox: await findSandbox(bench), image, layers: [], tools: [], hidden: [] };
  return withScratch(
    async (folder) => work(await Workspace.create({ ...spec, folder })),
    join(bench.cache, 'tmp'),
  );
}

/** Returns the folder that it has filled. */
async function install(
  bench: Bench,
  workspace: Workspace,
  name: string | undefined,
  signal: AbortSignal,
): Promise<string> {
  const folder = join(workspace.spec.folder, 'agent');
  mkdirSync(join(folder, 'bin'), { recursive: true });
  const copyNode = `cp "$(node -p process.execPath)" ${LAYER_NODE}`;
  const script = name
    ? `${copyNode} && npm install --prefix ${AGENT_LAYER} -- ${quote(name)}`
    : copyNode;
  const access = registryAccess(workspace, join(bench.cache, 'downloads'), script);
  const exit = await workspace.run({
    ...access,
    mounts: [...(access.mounts ?? []), { from: folder, to: AGENT_LAYER, writable: true }],
    timeoutMs: INSTALL_TIMEOUT_MS,
    signal,
  });
  signal.throwIfAborted();
  if (exit.code !== 0) {
    const cause = linesFromError(maskSecrets(exit.output), 6);
    throw new Error(
      `${name ?? 'Node'} cannot be installed for a container. Check the candidate's "package".\n${cause}`,
    );
  }
  writeLaunchers(folder);
  return folder;
}

/** The agent's programs run on the layer's Node, and the project's on the image's. */
function writeLaunchers(folder: string): void {
  const programs = 'node_modules/.bin';
  if (!existsSync(join(folder, programs))) return;
  for (const name of readdirSync(join(folder, programs))) {
    const launcher = launcherFor(
      join(folder, programs, name),
      LAYER_NODE,
      join(AGENT_LAYER, programs, name),
    );
    writeFileSync(join(folder, 'bin', name), launcher, { mode: 0o755 });
  }
}
