import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { lastLines, linesFromError } from '../../adapters/excerpt.ts';
import { moveFolder, parentsOf, removeFolder } from '../../adapters/folders.ts';
import type { Exit } from '../../adapters/process.ts';
import { registryAccess } from '../../adapters/sandbox/registry-access.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { digestOf } from '../../cache/digest.ts';
import type { Bug } from '../bench/project.ts';
import { maskSecrets } from '../evidence/secrets.ts';
import { type Layer, layerPath } from './layer.ts';
import type { WorkContext } from './work-context.ts';
import { withWorkspace } from './workspaces.ts';

export const INSTALL_TIMEOUT_MS = 30 * 60_000;

export interface LayerSpec {
  command: string;
  /** The files that the command starts with. None of them is kept. */
  tree: string;
  /** Layers to start from, which the new one then includes. */
  onto: Layer[];
}

export function emptyLayer(context: WorkContext): Layer {
  return { key: digestOf(context.key), filled: false };
}

/** Runs a command with the network, and keeps every path that it created. */
export function buildLayer(bug: Bug, spec: LayerSpec, context: WorkContext): Promise<Layer> {
  const { settings, mirror, bench } = bug;
  const contents = { layers: spec.onto, withoutOverlay: true };
  return withWorkspace(bug, contents, context, async (workspace) => {
    const given = await mirror.checkOut(spec.tree, workspace.host.workspace);
    const access = registryAccess(workspace, join(bench.cache, 'downloads'));
    const exit = await workspace.run({
      ...access,
      script: spec.command,
      cwd: settings.cwd,
      env: { CI: 'true', ...access.env, ...settings.env },
      timeoutMs: Math.max(INSTALL_TIMEOUT_MS, settings.timeoutMs),
      signal: context.signal,
    });
    context.signal.throwIfAborted();
    if (exit.code !== 0)
      return { ...emptyLayer(context), failure: describeFailure(spec.command, exit) };
    removeGiven(workspace.host.workspace, given);
    workspace.makePortable();
    return keepLayer(bench.cache, workspace, ['workspace', 'deps'], context);
  });
}

async function keepLayer(
  cache: string,
  workspace: Workspace,
  folders: string[],
  context: WorkContext,
): Promise<Layer> {
  const layer = { key: digestOf(context.key), filled: true };
  const path = layerPath(cache, layer);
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

export function compileDependencies(
  { project, settings, bench }: Bug,
  { command, installed, worktree }: { command: string; installed: Layer; worktree: string },
  context: WorkContext,
): Promise<Layer> {
  context.progress(`compiling the dependencies of ${project.id} (once)`);
  const contents = { tree: worktree, layers: [installed] };
  return withWorkspace({ project, settings }, contents, context, async (workspace) => {
    const { cwd, env } = settings;
    const exit = await workspace.run({
      script: command,
      cwd,
      env,
      timeoutMs: INSTALL_TIMEOUT_MS,
      signal: context.signal,
    });
    context.signal.throwIfAborted();
    const isUsable = exit.code === 0 && existsSync(join(workspace.host.deps, 'build'));
    return isUsable
      ? keepLayer(bench.cache, workspace, ['deps/build'], context)
      : emptyLayer(context);
  });
}

function describeFailure(command: string, exit: Exit): string {
  const how = exit.timedOut ? 'timed out' : `exited with ${exit.code}`;
  const output = maskSecrets(stripVTControlCharacters(exit.output));
  return `"${lastLines(command, 1).slice(0, 200)}" ${how}:\n${linesFromError(output, 12)}`;
}
