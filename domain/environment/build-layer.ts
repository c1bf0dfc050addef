import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ECOSYSTEMS } from '../../adapters/ecosystems/index.ts';
import { registryAccess } from '../../adapters/sandbox/registry-access.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { moveFolder, parentsOf, removeFolder } from '../../adapters/system/folders.ts';
import type { Exit } from '../../adapters/system/process.ts';
import { lastLines, linesFromError } from '../../adapters/text/excerpt.ts';
import { digestOf } from '../../cache/digest.ts';
import { listFolder, writeAtomic } from '../../cache/files.ts';
import { withLock } from '../../cache/lock.ts';
import type { Bug, Project } from '../bench/project.ts';
import type { InstallWork, Question } from '../bench/resolved-bug.ts';
import { maskSecrets } from '../evidence/secrets.ts';
import { heldBy, type Layer, layerPath } from './layer.ts';
import { findRebuild, mergeRebuilds, watchSource } from './rebuild.ts';
import type { WorkContext } from './work-context.ts';
import { guestVariables, withWorkspace } from './workspaces.ts';

export const INSTALL_TIMEOUT_MS = 30 * 60_000;

export interface LayerSpec extends InstallWork {
  /** Layers to start from, which the new one then includes. */
  onto: Layer[];
  answers?: Answers['files'];
}

/** What a question left: the text of each file, or why there are none. */
export interface Answers {
  files?: Record<string, string>;
  failure?: string;
}

/** A layer as its command left it. */
interface Made {
  layer: Layer;
  /** Whether the command read more than the dependency files. */
  readSource?: boolean;
}

export function emptyLayer(context: WorkContext): Layer {
  return { key: digestOf(context.key), filled: false };
}

/** Runs a command with the network, keeps every path that it created, and finds what it built. */
export async function buildLayer(bug: Bug, spec: LayerSpec, context: WorkContext): Promise<Layer> {
  const { tree, hasSource, ownSteps = [], written, onto } = spec;
  const { layer, readSource } = await runInstall(bug, spec, context);
  if (layer.failure) return layer;
  const installed = { bug, layer, tree, timeoutMs: timeoutOf(bug), context };
  // With no source there is nothing to try the steps on, and the install built nothing.
  const found = hasSource
    ? await findRebuild(installed, ownSteps, readSource ? written : undefined)
    : { steps: ownSteps };
  const known = [...onto, layer].map(({ rebuild }) => rebuild);
  return { ...layer, rebuild: mergeRebuilds([...known, found]) };
}

export function askQuestion(bug: Bug, question: Question, context: WorkContext): Promise<Answers> {
  return withWorkspace(bug, { layers: [], withoutOverlay: true }, context, async (workspace) => {
    await bug.mirror.checkOut(question.tree, workspace.host.workspace);
    const failed = await runOnline(bug, workspace, [question.command], context);
    if (failed) return { failure: failed.failure };
    const folder = answersFolder(workspace);
    const names = listFolder(folder).filter((name) => name.endsWith('.txt'));
    const texts = names.sort().map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
    return { files: Object.fromEntries(texts) };
  });
}

function answersFolder({ host }: Workspace): string {
  return join(host.tmp, 'asked');
}

function timeoutOf({ settings }: Bug): number {
  return Math.max(INSTALL_TIMEOUT_MS, settings.timeoutMs);
}

function runInstall(bug: Bug, spec: LayerSpec, context: WorkContext): Promise<Made> {
  const contents = { layers: spec.onto, withoutOverlay: true };
  return withWorkspace(bug, contents, context, async (workspace) => {
    const { host, inside } = workspace;
    const given = await bug.mirror.checkOut(spec.tree, host.workspace);
    for (const [name, text] of Object.entries(spec.answers ?? {}))
      writeAtomic(join(answersFolder(workspace), name), text);
    const wasSourceRead = watchSource(host.workspace, given);
    const failed = await runOnline(bug, workspace, [spec.command], context);
    if (failed) return { layer: failed };
    const readSource = spec.hasSource && wasSourceRead();

    const places = { host, workspace: inside.workspace, cwd: bug.settings.cwd };
    const own = mergeRebuilds(ECOSYSTEMS.flatMap((one) => one.findOwnInstalls(places)));
    const failedLater = await runOnline(bug, workspace, own?.downloads ?? [], context);
    if (failedLater) return { layer: failedLater };

    removeGiven(host.workspace, given);
    workspace.makePortable();
    const layer = await keepLayer(bug.bench.cache, workspace, ['workspace', 'deps'], context);
    const rebuild = own && { ...own, outputs: heldBy(bug.bench.cache, layer, own.outputs) };
    return { layer: { ...layer, rebuild }, readSource };
  });
}

/** Returns a failed layer if one of the scripts fails. */
async function runOnline(
  bug: Bug,
  workspace: Workspace,
  scripts: string[],
  context: WorkContext,
): Promise<Layer | undefined> {
  for (const script of scripts) {
    const access = registryAccess(workspace, join(bug.bench.cache, 'downloads'), script);
    const exit = await workspace.run({
      ...access,
      purpose: 'install',
      cwd: bug.settings.cwd,
      env: { CI: 'true', ...access.env, ...bug.settings.env },
      timeoutMs: timeoutOf(bug),
      signal: context.signal,
    });
    context.signal.throwIfAborted();
    if (exit.code !== 0) return { ...emptyLayer(context), failure: describeFailure(script, exit) };
  }
  return undefined;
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

interface Warming {
  command: string;
  warmsOwnCode?: true;
  installed: Layer;
  worktree: string;
}

export function compileDependencies(
  { project, settings, bench }: Bug,
  { command, warmsOwnCode, installed, worktree }: Warming,
  context: WorkContext,
): Promise<Layer> {
  context.progress(
    `compiling ${warmsOwnCode ? 'a baseline' : 'the dependencies'} of ${project.id} (once)`,
  );
  const contents = { tree: worktree, layers: [installed] };
  return withWorkspace({ project, settings }, contents, context, async (workspace) => {
    // Compiled code may hold its own path, which only a sandbox keeps the same.
    if (warmsOwnCode && !workspace.isSandboxed) return emptyLayer(context);
    const exit = await withCompiled(project, context.signal, (from) => {
      const to = workspace.isSandboxed ? '/compiled' : from;
      return workspace.run({
        purpose: 'compile',
        script: command,
        cwd: settings.cwd,
        env: { ...guestVariables(workspace), ...settings.env, BAKEOFF_COMPILED: to },
        mounts: [{ from, to, writable: true }],
        timeoutMs: INSTALL_TIMEOUT_MS,
        signal: context.signal,
      });
    });
    context.signal.throwIfAborted();
    const isUsable = exit.code === 0 && existsSync(join(workspace.host.deps, 'build'));
    return isUsable
      ? keepLayer(bench.cache, workspace, ['deps/build'], context)
      : emptyLayer(context);
  });
}

/** Lends the folder in which a project's commits share compiled dependencies, to one command at a time. */
function withCompiled(
  { id, bench }: Project,
  signal: AbortSignal,
  work: (folder: string) => Promise<Exit>,
): Promise<Exit> {
  const folder = join(bench.cache, 'compiled', id);
  mkdirSync(folder, { recursive: true });
  return withLock(bench.records.lockPath(`compiled ${id}`), () => work(folder), signal);
}

function describeFailure(command: string, exit: Exit): string {
  const how = exit.timedOut ? 'timed out' : `exited with ${exit.code}`;
  const output = maskSecrets(stripVTControlCharacters(exit.output));
  return `"${lastLines(command, 1).slice(0, 200)}" ${how}:\n${linesFromError(output, 12)}`;
}
