import { join } from 'node:path';
import { isInside } from '../adapters/folders.ts';
import { quickHash } from '../cache/digest.ts';
import { hasLiveLock } from '../cache/lock.ts';
import { type Watchlist, watchlistOf } from '../cache/watchlist.ts';
import type { Task } from '../pipeline/rule.ts';
import { arm } from './arm/arm.ts';
import { strength } from './arm/strength.ts';
import { storiesOf } from './audit/audit.ts';
import { contentsOf } from './bench/candidates.ts';
import type { Matrix } from './bench/matrix.ts';
import type { Bug } from './bench/project.ts';
import { clone } from './clone.ts';
import { layerTasks } from './install/layer-tasks.ts';
import { snapshot } from './snapshot.ts';
import { readGraph } from './view/survey.ts';

// While these two stand still, a run that found every cell scored would find the same again.

/** What no run looks at: the rest of an attempt is only shown, and a record is written whole or not at all. */
const UNREAD = /\/(stream\.log|transcript\.jsonl|prompt\.md|records\/\w+\/\w+\.json)$/;

/** Stands for the manifests, what the candidates bring, and all that the graph holds of the bugs. */
export async function stampOfInputs(matrix: Matrix): Promise<string> {
  const isDriving = hasLiveLock(join(matrix.bench.artifacts, 'running'));
  return quickHash(
    JSON.stringify([await declarationsOf(matrix), await bugOutcomesOf(matrix), isDriving]),
  );
}

/** The files of the cells and the reports, which are too many to read each time. */
export function watchCells({ bench, project }: Matrix): Watchlist {
  const folders = [
    join(bench.ledger.folder, project.id),
    join(bench.cache, 'records'),
    bench.output,
  ];
  if (!isInside(bench.results, bench.output)) folders.push(join(bench.results, 'cells'));
  return watchlistOf(folders, (path) => !UNREAD.test(path));
}

/** As they were loaded, and not only the chosen ones, since a report covers them all. */
async function declarationsOf({ bench, project, known, candidates }: Matrix): Promise<unknown[]> {
  const links = new Set<unknown>([bench, project, project.mirror]);
  const withoutLinks = (_: string, value: unknown): unknown => (links.has(value) ? null : value);
  const written = JSON.stringify([{ ...project }, known], withoutLinks);
  return [written, known.map(contentsOf), await Promise.all(candidates.map(storiesOf))];
}

async function bugOutcomesOf(matrix: Matrix): Promise<unknown[]> {
  const tasksOf = (bug: Bug): Task[] => [
    clone(bug.project),
    snapshot(bug),
    ...layerTasks(bug),
    arm(bug),
    strength(bug),
  ];
  const peek = await readGraph({ ...matrix, cells: [] }, tasksOf);
  const outcomes = matrix.bugs.flatMap(tasksOf).map(peek);
  return outcomes.map((outcome) => (outcome?.status === 'done' ? outcome.output : outcome?.status));
}
