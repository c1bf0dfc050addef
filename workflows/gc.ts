import { join } from 'node:path';
import { removeFolder, sizeOf } from '../adapters/system/folders.ts';
import { garbageIn } from '../cache/gc.ts';
import { hasLiveLock } from '../cache/lock.ts';
import type { Bench } from '../domain/bench/bench.ts';
import { loadMatrix } from '../domain/bench/matrix.ts';
import { type Bug, listManifests } from '../domain/bench/project.ts';
import { type Layer, layerPaths } from '../domain/environment/layer.ts';
import { findServicePrograms } from '../domain/environment/services.ts';
import { snapshotPath } from '../domain/environment/snapshot.ts';
import { findChoices } from '../domain/environment/tool-versions.ts';
import type { TestSettings } from '../manifest/types.ts';
import { outputOf } from '../pipeline/outcome.ts';
import type { Task } from '../pipeline/rule.ts';
import { install } from '../rules/install.ts';
import { setup } from '../rules/setup.ts';
import { snapshot } from '../rules/snapshot.ts';
import { warm } from '../rules/warm.ts';
import { readGraph } from './status/matrix.ts';

export interface Garbage {
  path: string;
  bytes: number;
}

/**
 * Frees what no bug of the bench uses, or with `all` the whole cache. It never looks outside the
 * cache.
 */
export async function collectGarbage(
  bench: Bench,
  options: { all?: boolean; dryRun?: boolean },
): Promise<Garbage[]> {
  const isBusy =
    hasLiveLock(join(bench.cache, 'locks')) || hasLiveLock(join(bench.artifacts, 'running'));
  if (isBusy && !options.dryRun)
    throw new Error('Another bakeoff is at work in this bench. Run gc when it has ended.');
  const paths = garbageIn(bench.cache, options.all ? undefined : await pathsInUse(bench));
  const garbage = paths.map((path) => ({ path, bytes: sizeOf(path) }));
  if (!options.dryRun) for (const path of paths) await removeFolder(path);
  return garbage;
}

async function pathsInUse(bench: Bench): Promise<Set<string>> {
  const paths: string[] = [];
  for (const name of listManifests(bench).keys()) {
    const matrix = await loadMatrix(bench, { project: name, candidate: ['noop'] });
    const peek = await readGraph(matrix, (bug) => [snapshot(bug), ...layerTasks(bug)]);
    for (const { settings } of matrix.projects) paths.push(...(await programsOf(bench, settings)));
    for (const bug of matrix.bugs) {
      const layers = layerTasks(bug).flatMap((task) => outputOf(peek(task)) ?? []);
      const tree = outputOf(peek(snapshot(bug)));
      paths.push(
        bug.mirror.folder,
        ...(await programsOf(bench, bug.settings)),
        ...layerPaths(bench.cache, layers),
        ...(tree ? [snapshotPath(bench.cache, tree)] : []),
      );
    }
  }
  return new Set(paths);
}

/** Where the programs are that these settings need, and that are not on PATH. */
async function programsOf(bench: Bench, settings: TestSettings): Promise<string[]> {
  const choices = await findChoices(bench, settings.toolchain);
  const homes = choices.flatMap(({ installed }) => installed?.home ?? []);
  return [...homes, ...findServicePrograms(bench, settings.services)];
}

/** Every task that may make a layer for the bug. */
function layerTasks(bug: Bug): Task<Layer>[] {
  return [install.baseline, install.fix, warm.baseline, warm.fix, setup].map((rule) => rule(bug));
}
