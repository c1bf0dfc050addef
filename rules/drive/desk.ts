import { existsSync, lstatSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listFiles, makeScratch, removeFolder } from '../../adapters/folders.ts';
import { type Capture, capturePatch } from '../../adapters/git/capture.ts';
import type { WorkspaceSpec } from '../../adapters/sandbox/layout.ts';
import { Workspace } from '../../adapters/sandbox/workspace.ts';
import { readText, toJson, writeAtomic } from '../../cache/files.ts';
import { sandboxOf } from '../bench/bench.ts';
import type { Cell } from '../bench/cell.ts';
import { workspaceSpec } from '../bench/workspaces.ts';
import { type Layer, layerPaths, rootsOf } from '../install/layer.ts';
import { makeSnapshot, snapshotPath } from '../snapshot.ts';
import { laidPaths, layFiles } from './files.ts';

/** All that it takes to find an agent's work again, even after a crash. */
interface DeskNote {
  spec: WorkspaceSpec;
  /** Where the bench kept the note. If the bench has moved, so has a workspace inside it. */
  home: string;
  baseline: string;
  layers: Layer[];
  /** Paths that were there before the agent started, and are not its work. */
  foreign: string[];
}

/** An agent's workspace. It lies outside the cache, and is removed only once its content is in the ledger. */
export class Desk {
  readonly workspace: Workspace;

  private constructor(
    private readonly cell: Cell,
    private readonly note: DeskNote,
  ) {
    this.workspace = new Workspace(note.spec);
  }

  static async set(
    cell: Cell,
    baseline: string,
    layers: Layer[],
    signal: AbortSignal,
  ): Promise<Desk> {
    const { project } = cell.bug;
    const home = project.bench.ledger.workFolder(cell.name);
    await removeFolder(home);
    const folder = makeScratch(
      (await sandboxOf(project.bench)).isolation === 'none' ? tmpdir() : home,
    );
    const contents = {
      snapshot: snapshotPath(project, baseline),
      layers: layerPaths(project, layers),
    };
    const spec = await workspaceSpec(project, contents, folder);
    await Workspace.create(spec);
    const desk = new Desk(cell, { spec, home, baseline, layers, foreign: [] });
    await desk.furnish(signal);
    writeAtomic(join(home, 'desk.json'), toJson(desk.note));
    return desk;
  }

  /** The desk that a crashed drive left, if it is still there. */
  static async find(cell: Cell): Promise<Desk | undefined> {
    const { project } = cell.bug;
    const home = project.bench.ledger.workFolder(cell.name);
    const text = readText(join(home, 'desk.json'));
    if (!text) return undefined;
    const note = JSON.parse(text) as DeskNote;
    const folder = note.spec.folder.replace(note.home, () => home);
    if (!existsSync(folder)) return undefined;
    const snapshot = snapshotPath(project, note.baseline);
    if (!existsSync(snapshot)) await makeSnapshot(project, note.baseline);
    return new Desk(cell, {
      ...note,
      home,
      spec: { ...note.spec, folder, snapshot, layers: layerPaths(project, note.layers) },
    });
  }

  async capture(): Promise<Capture> {
    const { baseline, foreign } = this.note;
    const folder = await this.workspace.flatten(foreign);
    return capturePatch(this.cell.bug.project.mirror, baseline, folder, foreign);
  }

  /** Installed packages that the agent changed. They are no part of its patch, but a reader should know. */
  changedDependencies(): string[] {
    const root = this.workspace.host.workspace;
    const began = statSync(join(this.note.home, 'desk.json')).mtimeMs;
    return listFiles(root, (path) => /(^|\/)\.(git|cache|vite|vite-temp)$/.test(path))
      .filter(
        (path) => path.includes('node_modules/') && lstatSync(join(root, path)).ctimeMs > began,
      )
      .slice(0, 20);
  }

  async clear(): Promise<void> {
    await removeFolder(this.note.spec.folder);
    await removeFolder(this.note.home);
  }

  /** Builds the tree as the tests would, and lays in the candidate's files. */
  private async furnish(signal: AbortSignal): Promise<void> {
    const { bug, candidate } = this.cell;
    const { build, cwd, env, timeoutMs } = bug.settings;
    const root = this.workspace.host.workspace;
    const tracked = (await bug.project.mirror.list(this.note.baseline)).map(({ path }) => path);
    const installed = this.note.spec.layers.flatMap((layer) => rootsOf(layer, tracked));
    if (build) await this.workspace.run({ script: build, cwd, env, timeoutMs, signal });
    const known = new Set([...tracked, ...installed, '.git']);
    const built = build ? listFiles(root, (path) => known.has(path)) : [];
    layFiles(candidate, root);
    this.note.foreign = [...installed, ...built, ...laidPaths(candidate)];
  }
}
