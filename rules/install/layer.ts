import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { lastLines } from '../../adapters/excerpt.ts';
import { moveFolder, parentsOf, removeFolder } from '../../adapters/folders.ts';
import { registryAccess } from '../../adapters/sandbox/registry-access.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { digestOf } from '../../cache/digest.ts';
import type { Context } from '../../pipeline/rule.ts';
import type { Bug, Project } from '../bench/project.ts';
import { withWorkspace } from '../bench/workspaces.ts';
import { maskSecrets } from '../secrets.ts';

export const INSTALL_TIMEOUT_MS = 30 * 60_000;

/** Read-only files that workspaces lay under the snapshot. */
export interface Layer {
  /** The digest of the key that made it. */
  key: string;
  /** False if there was nothing to make. */
  filled: boolean;
  failure?: string;
}

export interface Recipe {
  command: string;
  /** The files that the command starts with. None of them is kept. */
  tree: string;
  /** Layers to start from, which the new one then includes. */
  onto: Layer[];
}

export function emptyLayer(context: Context): Layer {
  return { key: digestOf(context.key), filled: false };
}

function layerPath(project: Project, layer: Layer): string {
  return join(project.bench.cache, 'layers', layer.key.slice(0, 16));
}

export function layerPaths(project: Project, layers: Layer[]): string[] {
  return layers.filter((layer) => layer.filled).map((layer) => layerPath(project, layer));
}

/** What every rule that makes a layer declares. */
export const LAYER_RULE = {
  outputs: ({ project }: Bug, layer: Layer): Record<string, string> =>
    layer.filled ? { layer: layerPath(project, layer) } : {},
  passes: (layer: Layer): boolean => !layer.failure,
  settled: (layer: Layer): boolean => !layer.failure,
};

/** Runs a command with the network, and keeps every path that it created. */
export function buildLayer(bug: Bug, recipe: Recipe, context: Context): Promise<Layer> {
  const { project, settings } = bug;
  const contents = { layers: layerPaths(project, recipe.onto), solid: true };
  return withWorkspace(project, contents, context, async (workspace) => {
    const given = await project.mirror.checkOut(recipe.tree, workspace.host.workspace);
    const access = registryAccess(workspace, join(project.bench.cache, 'downloads'));
    const exit = await workspace.run({
      ...access,
      script: recipe.command,
      cwd: settings.cwd,
      env: { CI: 'true', ...access.env, ...settings.env },
      timeoutMs: Math.max(INSTALL_TIMEOUT_MS, settings.timeoutMs),
      signal: context.signal,
    });
    context.signal.throwIfAborted();
    if (exit.code !== 0) {
      const how = exit.timedOut ? 'timed out' : `exited with ${exit.code}`;
      const output = maskSecrets(stripVTControlCharacters(exit.output));
      const failure = `"${lastLines(recipe.command, 1)}" ${how}:\n${lastLines(output, 12)}`;
      return { ...emptyLayer(context), failure };
    }
    removeGiven(workspace.host.workspace, given);
    workspace.makePortable();
    return keepLayer(project, workspace, ['workspace', 'deps'], context);
  });
}

export async function keepLayer(
  project: Project,
  workspace: Workspace,
  folders: string[],
  context: Context,
): Promise<Layer> {
  const layer = { key: digestOf(context.key), filled: true };
  const path = layerPath(project, layer);
  await removeFolder(path);
  mkdirSync(path, { recursive: true });
  for (const folder of folders)
    await moveFolder(join(workspace.spec.folder, folder), join(path, folder));
  return layer;
}

function removeGiven(root: string, paths: string[]): void {
  for (const path of [...paths, '.git']) rmSync(join(root, path), { force: true, recursive: true });
  const deepestFirst = [...new Set(paths.flatMap(parentsOf))].sort().reverse();
  for (const folder of deepestFirst.map((path) => join(root, path))) {
    if (existsSync(folder) && readdirSync(folder).length === 0) rmdirSync(folder);
  }
}

/** The outermost paths that a layer adds to a tree, such as "node_modules". */
export function rootsOf(layer: string, tracked: string[]): string[] {
  const folders = new Set(tracked.flatMap(parentsOf));
  const files = new Set(tracked);
  const below = (folder: string): string[] =>
    readdirSync(join(layer, 'workspace', folder), { withFileTypes: true }).flatMap((entry) => {
      const path = folder + entry.name;
      if (entry.isDirectory() && folders.has(path)) return below(`${path}/`);
      return files.has(path) || folders.has(path) ? [] : [path];
    });
  return existsSync(join(layer, 'workspace')) ? below('') : [];
}
