import { join } from 'node:path';
import { removeFolder, sizeOf } from '../adapters/folders.ts';
import { garbageIn } from '../cache/gc.ts';
import { hasLiveLock } from '../cache/lock.ts';
import { outputOf } from '../pipeline/outcome.ts';
import type { Bench } from './bench/bench.ts';
import { loadMatrix } from './bench/matrix.ts';
import { manifestsOf } from './bench/project.ts';
import { layerPaths } from './install/layer.ts';
import { layerTasks } from './install/layer-tasks.ts';
import { snapshot, snapshotPath } from './snapshot.ts';
import { readGraph } from './view/survey.ts';

export interface Garbage {
  path: string;
  bytes: number;
}

/** Frees what no bug of the bench uses, or with `all` the whole cache. It never looks outside the cache. */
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
  for (const name of manifestsOf(bench).keys()) {
    const matrix = await loadMatrix(bench, { project: name, candidate: ['noop'] });
    const { project } = matrix;
    const peek = await readGraph(matrix, (bug) => [snapshot(bug), ...layerTasks(bug)]);
    for (const bug of matrix.bugs) {
      const layers = layerTasks(bug).flatMap((task) => outputOf(peek(task)) ?? []);
      const tree = outputOf(peek(snapshot(bug)));
      paths.push(
        project.mirror.folder,
        ...layerPaths(project, layers),
        ...(tree ? [snapshotPath(project, tree)] : []),
      );
    }
  }
  return new Set(paths);
}
