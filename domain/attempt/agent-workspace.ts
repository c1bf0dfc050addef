import { existsSync, lstatSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isInstalledPath } from '../../adapters/ecosystems/index.ts';
import type { LeftOut } from '../../adapters/git/capture/left-out.ts';
import { isCache } from '../../adapters/git/capture/work.ts';
import { type Capture, capturePatch } from '../../adapters/git/capture.ts';
import { isOverlaid } from '../../adapters/sandbox/layout.ts';
import type { WorkspaceSpec } from '../../adapters/sandbox/sandbox.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import type { RunningServices } from '../../adapters/services/services.ts';
import {
  isWritable,
  listFiles,
  makeScratch,
  parentsOf,
  removeFolder,
} from '../../adapters/system/folders.ts';
import { readText, toJson, writeAtomic } from '../../cache/files.ts';
import { findSandbox, setAside } from '../bench/bench.ts';
import {
  candidateFilePaths,
  copyCandidateFiles,
  removalScript,
  removedPaths,
} from '../bench/candidate-files.ts';
import type { Cell } from '../bench/cell.ts';
import { type Layer, layerPaths, listLayerRoots } from '../environment/layer.ts';
import { type ServicesContext, withServices } from '../environment/services.ts';
import { makeSnapshot, snapshotPath } from '../environment/snapshot.ts';
import { workspaceSpec } from '../environment/workspaces.ts';
import { isUnfinished } from '../evidence/attempts.ts';
import { reserveNote, WORKSPACE_FILE } from '../evidence/kept-work.ts';
import { readSecrets, saveSecrets } from '../evidence/private-files.ts';
import { Secrets } from '../evidence/secrets.ts';
import { obtainAgentLayer } from './agent-layer.ts';
import { keepOversized } from './oversized.ts';
import { maskCapture, type SafeCapture } from './safe-patch.ts';

const SECRETS_FOLDER = 'private';

/** All that it takes to find an agent's work again, even after a crash. */
interface SavedState {
  spec: WorkspaceSpec;
  /** Where the bench kept this state. If the bench has moved, so has a workspace inside it. */
  home: string;
  baseline: string;
  layers: Layer[];
  /** Paths that were there before the agent started, and are not its work. */
  foreign: string[];
}

/**
 * An agent's workspace. It lies outside the cache, and is removed only once its content is in the
 * ledger.
 */
export class AgentWorkspace {
  readonly workspace: Workspace;

  private constructor(
    private readonly cell: Cell,
    private readonly saved: SavedState,
  ) {
    this.workspace = new Workspace(saved.spec);
  }

  /** It is not built until `use`. */
  static async create(
    cell: Cell,
    baseline: string,
    layers: Layer[],
    signal: AbortSignal,
  ): Promise<AgentWorkspace> {
    const agentLayer = await obtainAgentLayer(cell.candidate, cell.bug, signal);
    const home = cell.slot.workFolder;
    await clearWorkFolder(cell);
    const folder = makeScratch(
      (await findSandbox(cell.bench)).isolation === 'none' ? findLastingTemp() : home,
    );
    const contents = { tree: baseline, layers, agentLayer };
    const spec = { ...(await workspaceSpec(cell.bug, contents, folder)), copiesTree: true };
    await Workspace.create(spec);
    return new AgentWorkspace(cell, { spec, home, baseline, layers, foreign: [] });
  }

  /** The workspace that a crashed drive left, if it is still there. */
  static async find(cell: Cell): Promise<AgentWorkspace | undefined> {
    const home = cell.slot.workFolder;
    const text = readText(join(home, WORKSPACE_FILE));
    if (!text) return undefined;
    const saved = JSON.parse(text) as SavedState;
    const folder = saved.spec.folder.replace(saved.home, () => home);
    if (!existsSync(folder)) return undefined;
    const snapshot = snapshotPath(cell.bench.cache, saved.baseline);
    // Some stored workspaces of format 1 hold only what changed.
    if (isOverlaid(saved.spec, 'workspace') && !existsSync(snapshot))
      await makeSnapshot(cell.bug.mirror, saved.baseline, snapshot);
    return new AgentWorkspace(cell, {
      ...saved,
      home,
      spec: { ...saved.spec, folder, snapshot, layers: layerPaths(cell.bench.cache, saved.layers) },
    });
  }

  /** Starts the services, builds the tree with them, and hands both to `work`. */
  async use<Value>(
    { notice, signal }: ServicesContext,
    work: (running: RunningServices) => Promise<Value>,
  ): Promise<Value> {
    const { bug, candidate, slot } = this.cell;
    const stateFile = join(this.saved.home, WORKSPACE_FILE);
    const context = { notice, signal, online: candidate.network === 'open' };
    try {
      return await withServices(bug, this.workspace, context, async (running) => {
        await this.populate(running.workspace, signal);
        writeAtomic(stateFile, toJson(this.saved));
        reserveNote(slot);
        return work(running);
      });
    } finally {
      if (!existsSync(stateFile)) await this.remove();
    }
  }

  async capture(): Promise<Capture> {
    const { baseline, foreign } = this.saved;
    const folder = await this.workspace.exposeTree();
    const capture = await capturePatch(this.cell.bug.mirror, baseline, folder, foreign);
    const leftOut = [...this.changedDependencies(), ...(capture.leftOut ?? [])];
    return keepOversized(this.cell.bench, folder, { ...capture, leftOut });
  }

  /**
   * Installed packages that the agent changed. They are no part of its patch, but a reader should
   * know.
   */
  private changedDependencies(): LeftOut[] {
    const root = this.workspace.host.workspace;
    const began = statSync(join(this.saved.home, WORKSPACE_FILE)).mtimeMs;
    const foreign = new Set(this.saved.foreign);
    const wasInstalled = (path: string): boolean =>
      isInstalledPath(path) && [path, ...parentsOf(path)].some((place) => foreign.has(place));
    return listFiles(root, isCache)
      .filter((path) => wasInstalled(path) && lstatSync(join(root, path)).ctimeMs > began)
      .map((path) => ({ path, reason: 'a change to an installed package' }));
  }

  /** So that a shell without them can still mask them after a crash. */
  saveSecrets(secrets: Secrets): void {
    saveSecrets(join(this.saved.home, SECRETS_FOLDER), secrets.values);
  }

  /** Masks these secrets, and the saved ones. */
  mask(capture: Capture, secrets: Secrets): Promise<SafeCapture> {
    const all = new Secrets([
      ...secrets.values,
      ...readSecrets(join(this.saved.home, SECRETS_FOLDER)),
    ]);
    return maskCapture(this.cell.bug, this.saved.baseline, capture, all);
  }

  async remove(): Promise<void> {
    await removeFolder(this.saved.spec.folder);
    await removeFolder(this.saved.home);
  }

  /** Builds the tree as the tests would, and makes the candidate's changes to its files. */
  private async populate(connected: Workspace, signal: AbortSignal): Promise<void> {
    const { bug, candidate } = this.cell;
    const { build, cwd, env, timeoutMs } = bug.settings;
    const root = this.workspace.host.workspace;
    const tracked = (await bug.mirror.list(this.saved.baseline)).map(({ path }) => path);
    const installed = this.saved.spec.layers.flatMap((layer) => listLayerRoots(layer, tracked));
    if (build) await connected.run({ script: build, cwd, env, timeoutMs, signal });
    const known = new Set([...tracked, ...installed, '.git']);
    const built = build ? listFiles(root, (path) => known.has(path)) : [];
    const removed = removedPaths(candidate, tracked);
    if (removed.length > 0) await this.workspace.runTrusted(removalScript(removed));
    copyCandidateFiles(candidate, root);
    this.saved.foreign = [...installed, ...built, ...candidateFilePaths(candidate, tracked)];
  }
}

/**
 * Before a new drive, so that it is never given an earlier one's work. Work that was never stored,
 * because an imported attempt came after it, is set aside.
 */
export async function clearWorkFolder({ bench, slot }: Cell): Promise<void> {
  const hasWork = existsSync(join(slot.workFolder, WORKSPACE_FILE));
  if (hasWork && slot.entries.some(isUnfinished)) setAside(bench, slot.workFolder);
  await removeFolder(slot.workFolder);
}

/** Unconfined tools search upwards, so it is outside the bench. A restart may empty /tmp. */
function findLastingTemp(): string {
  return tmpdir() === '/tmp' && isWritable('/var/tmp') ? '/var/tmp' : tmpdir();
}
