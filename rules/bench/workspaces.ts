import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { withScratch } from '../../adapters/folders.ts';
import type { WorkspaceSpec } from '../../adapters/sandbox/layout.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import type { Context } from '../../pipeline/rule.ts';
import { sandboxOf } from './bench.ts';
import type { Project } from './project.ts';
import { besideManifest, namedCheckout } from './source.ts';

export type Contents = Pick<WorkspaceSpec, 'snapshot' | 'layers'> & {
  /** Real folders and no overlay, so that they can be kept afterwards. */
  solid?: boolean;
};

export async function workspaceSpec(
  project: Project,
  contents: Contents,
  folder: string,
): Promise<WorkspaceSpec> {
  const { bench } = project;
  const sandbox = await sandboxOf(bench);
  const checkout = namedCheckout(project);
  return {
    sandbox: { ...sandbox, overlay: sandbox.overlay && !contents.solid },
    folder,
    snapshot: contents.snapshot,
    layers: contents.layers,
    tools: project.tools.map((path) => besideManifest(project, path)),
    hidden: checkout ? [bench.root, checkout] : [bench.root],
  };
}

/** Does free work in a workspace, and removes it afterwards. */
export async function withWorkspace<Value>(
  project: Project,
  contents: Contents,
  context: Pick<Context, 'notice'>,
  work: (workspace: Workspace) => Promise<Value>,
): Promise<Value> {
  const { isolation, lack } = await sandboxOf(project.bench);
  if (lack) context.notice(`Installs and tests run without a sandbox: ${lack}.`);
  // Unconfined tools search upwards, and must not find the bench's own .git or node_modules.
  const parent = isolation === 'none' ? tmpdir() : join(project.bench.cache, 'tmp');
  return withScratch(
    async (folder) => work(await Workspace.create(await workspaceSpec(project, contents, folder))),
    parent,
  );
}
