// An install may build or copy the project's own code, and tests must never run against that in
// place of the tree under test. So the steps that did it are found, and run again on every tested tree.

import { lstatSync, lutimesSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rebuild } from '../../adapters/ecosystems/ecosystem.ts';
import { ECOSYSTEMS, isDependencyFile, PACKAGES_FOLDERS } from '../../adapters/ecosystems/index.ts';
import { joinFields } from '../../adapters/git/git.ts';
import { LAYERED } from '../../adapters/sandbox/layout.ts';
import type { Workspace } from '../../adapters/sandbox/workspace.ts';
import { listFiles } from '../../adapters/system/folders.ts';
import type { Exit } from '../../adapters/system/process.ts';
import type { Bug } from '../bench/project.ts';
import { heldBy, type Layer } from './layer.ts';
import type { WorkContext } from './work-context.ts';
import { withWorkspace } from './workspaces.ts';

type RunScript = (script: string) => Promise<Exit>;

/** A new layer, and the tree that it was made from. */
export interface Installed {
  bug: Bug;
  layer: Layer;
  tree: string;
  timeoutMs: number;
  context: WorkContext;
}

/** Undefined if there is no step. */
export function mergeRebuilds(rebuilds: (Partial<Rebuild> | undefined)[]): Rebuild | undefined {
  const all = (part: keyof Rebuild): string[] => [
    ...new Set(rebuilds.flatMap((rebuild) => rebuild?.[part] ?? [])),
  ];
  const steps = all('steps');
  return steps.length === 0
    ? undefined
    : { downloads: all('downloads'), outputs: all('outputs'), steps };
}

/**
 * Returns a function that says whether any of the source was read since. It goes by access times,
 * and says yes where the file system keeps none.
 */
export function watchSource(root: string, paths: string[]): () => boolean {
  const source = paths.filter((path) => !isDependencyFile(path)).map((path) => join(root, path));
  for (const path of source) lutimesSync(path, 0, new Date());
  const wasRead = (path: string): boolean =>
    lstatSync(path, { throwIfNoEntry: false })?.atimeMs !== 0;
  return () => !keepsAccessTimes(root) || source.some(wasRead);
}

function keepsAccessTimes(root: string): boolean {
  const probe = join(root, '../access-time');
  writeFileSync(probe, 'probe');
  lutimesSync(probe, 0, new Date());
  readFileSync(probe);
  return lstatSync(probe).atimeMs !== 0;
}

/**
 * Those of the package manager's steps, and of the user's command, that work without the network
 * and write again some of what the install wrote.
 */
export async function findRebuild(
  installed: Installed,
  steps: string[],
  written?: string,
): Promise<Rebuild | undefined> {
  const found: (Partial<Rebuild> | undefined)[] = [];
  for (const step of steps) found.push(rebuildOf(step, await tryOffline(installed, step)));
  if (written) found.push(await findRebuildIn(installed, written));
  const rebuild = mergeRebuilds(found);
  if (!rebuild?.outputs.length) return rebuild;

  // Only what comes back may be removed: a tool may take a missing file to be up to date.
  const remade = await listRewritten(
    installed,
    async (workspace, run) => !(await buildAgain(workspace, rebuild, run)),
  );
  const isRemade = new Set(remade);
  return { ...rebuild, outputs: rebuild.outputs.filter((path) => isRemade.has(path)) };
}

/** The command's parts that only fetch dependencies are left out. */
async function findRebuildIn(
  installed: Installed,
  command: string,
): Promise<Partial<Rebuild> | undefined> {
  const isPlain = (part: string): boolean =>
    ECOSYSTEMS.some(({ plainInstall }) => plainInstall.test(part.trim()));
  const pieces = command.split(/(&&|;|\n)/).map((piece) => (isPlain(piece) ? ' true ' : piece));
  const whole = pieces.join('').trim();
  if (whole === 'true') return undefined;
  const written = await tryOffline(installed, whole);
  if (written) return rebuildOf(whole, written);
  const parts = whole.split(/&&|\n/).map((part) => part.trim());
  return parts.length > 1 ? findRebuildAmong(installed, parts.filter(Boolean)) : undefined;
}

/** Leaves out each part that fails, as a download does. */
async function findRebuildAmong(
  installed: Installed,
  parts: string[],
): Promise<Partial<Rebuild> | undefined> {
  const kept: string[] = [];
  let rebuild: Partial<Rebuild> | undefined;
  for (const part of parts) {
    const step = [...kept, part].join(' && ');
    const written = await tryOffline(installed, step);
    // What follows would run in the wrong folder.
    if (!written && part.startsWith('cd ')) break;
    if (!written) continue;
    kept.push(part);
    rebuild = rebuildOf(step, written);
  }
  return rebuild;
}

/** A step may edit an installed package in place, so no file of one counts as its output. */
function rebuildOf(step: string, written: string[] = []): Partial<Rebuild> | undefined {
  if (written.length === 0) return undefined;
  const isOfPackage = (path: string): boolean =>
    PACKAGES_FOLDERS.some((name) => path.includes(`/${name}/`));
  return { steps: [step], outputs: written.filter((path) => !isOfPackage(path)) };
}

/** The layer's files that a script writes again. Undefined if it fails. */
function tryOffline(installed: Installed, script: string): Promise<string[] | undefined> {
  return listRewritten(
    installed,
    async (_, run) => (await run(withOfflinePreludes(script))).code === 0,
  );
}

/** `work` gets a workspace with the layer and its tree, and says whether it succeeded. */
function listRewritten(
  { bug, layer, tree, timeoutMs, context }: Installed,
  work: (workspace: Workspace, run: RunScript) => Promise<boolean>,
): Promise<string[] | undefined> {
  const { cwd, env } = bug.settings;
  const options = { cwd, env: { CI: 'true', ...env }, timeoutMs, signal: context.signal };
  return withWorkspace(bug, { layers: [layer] }, context, async (workspace) => {
    // These are newer than the layer, so tools that go by times build again.
    await bug.mirror.checkOut(tree, workspace.host.workspace);
    const marker = join(workspace.spec.folder, 'started');
    writeFileSync(marker, '');
    const succeeded = await work(workspace, (script) => workspace.run({ ...options, script }));
    context.signal.throwIfAborted();
    if (!succeeded) return undefined;
    return heldBy(bug.bench.cache, layer, listWritten(workspace, lstatSync(marker).ctimeMs));
  });
}

function withOfflinePreludes(step: string): string {
  return [...ECOSYSTEMS.flatMap(({ offlinePreludes }) => offlinePreludes), step].join('\n');
}

function listWritten({ host }: Workspace, since: number): string[] {
  return LAYERED.flatMap((place) =>
    listFiles(host[place])
      .filter((path) => lstatSync(join(host[place], path)).ctimeMs > since)
      .map((path) => `${place}/${path}`),
  );
}

/**
 * Runs the steps on the workspace's tree. One may fail: the install's outputs are removed first, so
 * the tests that need them then fail too. Returns the exit of one that ran out of time.
 */
export async function buildAgain(
  workspace: Workspace,
  { outputs, steps }: Rebuild,
  run: RunScript,
): Promise<Exit | undefined> {
  const paths = outputs.map((path) => join(workspace.inside.workspace, '..', path));
  if (paths.length > 0)
    await workspace.runTrusted('xargs -0 rm -f --', { input: joinFields(paths) });
  for (const step of steps) {
    const exit = await run(withOfflinePreludes(step));
    if (exit.timedOut) return exit;
  }
  return undefined;
}
