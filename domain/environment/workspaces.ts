import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { WorkspaceSpec } from '../../adapters/sandbox/sandbox.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { withScratch } from '../../adapters/system/folders.ts';
import { findSandbox } from '../bench/bench.ts';
import { besideManifest, namedCheckout } from '../bench/source.ts';
import { findImage, type WorkspaceOwner } from './image.ts';
import { type Layer, layerPaths } from './layer.ts';
import { snapshotPath } from './snapshot.ts';
import { requireChosenVersions } from './tool-versions.ts';
import type { WorkContext } from './work-context.ts';

export interface WorkspaceContents {
  /** The tree whose snapshot lies on top. */
  tree?: string;
  layers: Layer[];
  /** Real folders and no overlay, so that they can be kept afterwards. */
  withoutOverlay?: boolean;
  agentLayer?: string;
}

export async function workspaceSpec(
  { project, settings }: WorkspaceOwner,
  contents: WorkspaceContents,
  folder: string,
): Promise<WorkspaceSpec> {
  const { bench } = project;
  const sandbox = await findSandbox(bench);
  const image = await findImage({ project, settings });
  const toolchains = await requireChosenVersions(bench, image ? {} : settings.toolchain);
  const checkout = namedCheckout(project);
  // A service's command runs beside the tests, and an overlay cannot be mounted twice.
  const isShared = settings.services?.some(({ command }) => command);
  return {
    sandbox: { ...sandbox, overlay: sandbox.overlay && !contents.withoutOverlay && !isShared },
    folder,
    snapshot: contents.tree && snapshotPath(bench.cache, contents.tree),
    layers: layerPaths(bench.cache, contents.layers),
    tools: [
      ...project.tools.map((path) => besideManifest(project, path)),
      ...toolchains.map(({ home }) => home),
    ],
    toolVariables: Object.assign({}, ...toolchains.map(({ variables }) => variables)),
    hidden: checkout ? [bench.root, checkout] : [bench.root],
    image,
    agentLayer: contents.agentLayer,
  };
}

/** Does free work in a workspace, and removes it afterwards. */
export async function withWorkspace<Value>(
  owner: WorkspaceOwner,
  contents: WorkspaceContents,
  context: Pick<WorkContext, 'notice'>,
  work: (workspace: Workspace) => Promise<Value>,
): Promise<Value> {
  const { bench } = owner.project;
  const { isolation, unavailableReason } = await findSandbox(bench);
  if (unavailableReason)
    context.notice(`Installs and tests run without a sandbox: ${unavailableReason}.`);
  // Unconfined tools search upwards, and must not find the bench's own .git or node_modules.
  const parent = isolation === 'none' ? tmpdir() : join(bench.cache, 'tmp');
  return withScratch(
    async (folder) => work(await Workspace.create(await workspaceSpec(owner, contents, folder))),
    parent,
  );
}

/** Where a command finds our helpers, and a Node to run them with. An image must have its own. */
export function guestVariables({ guest, node, spec }: Workspace): Record<string, string> {
  return { BAKEOFF_GUEST: guest, BAKEOFF_NODE: spec.image ? 'node' : node };
}
