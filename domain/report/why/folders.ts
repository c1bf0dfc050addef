import { groupBy } from '../../bench/maps.ts';
import { mean, rounded } from '../statistics.ts';
import { readFixCode, type Scored } from './stored.ts';

/** A folder whose tasks are solved less often than the rest of its project's. */
export interface WeakFolder {
  project: string;
  folder: string;
  /** Those whose real fix changes code in it. */
  tasks: number;
  rate: number;
  rate_elsewhere: number;
}

interface Task {
  folders: Set<string>;
  rate: number;
}

/** In the folder, and outside it. */
const FEWEST_TASKS = 5;
const SMALLEST_GAP = 0.15;
const MOST_FOLDERS = 5;

export function findWeakFolders(scored: Scored[]): WeakFolder[] {
  return [...groupBy(scored, ({ cell }) => cell.bug.project.id)]
    .flatMap(([project, own]) => weakFoldersOf(project, tasksOf(own)))
    .sort((left, right) => left.rate - right.rate || right.tasks - left.tasks)
    .slice(0, MOST_FOLDERS);
}

function tasksOf(scored: Scored[]): Task[] {
  return [...groupBy(scored, ({ cell }) => cell.bug).values()].map((attempts) => ({
    folders: new Set(attempts.slice(0, 1).flatMap(readFixCode).flatMap(foldersAbove)),
    rate: mean(attempts.map(({ quality }) => Number(quality === 'solved'))),
  }));
}

function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
}

function weakFoldersOf(project: string, tasks: Task[]): WeakFolder[] {
  const folders = [...new Set(tasks.flatMap((task) => [...task.folders]))].sort();
  const weak = folders.flatMap((folder) => {
    const inside = tasks.filter((task) => task.folders.has(folder)).map(({ rate }) => rate);
    const outside = tasks.filter((task) => !task.folders.has(folder)).map(({ rate }) => rate);
    if (Math.min(inside.length, outside.length) < FEWEST_TASKS) return [];
    const [rate, elsewhere] = [rounded(mean(inside)), rounded(mean(outside))];
    if (elsewhere - rate < SMALLEST_GAP) return [];
    return [{ project, folder, tasks: inside.length, rate, rate_elsewhere: elsewhere }];
  });
  // A folder is left out if one inside it does as badly, since that one says more.
  return weak.filter(
    (outer) =>
      !weak.some(
        (inner) =>
          inner !== outer && inner.folder.startsWith(outer.folder) && inner.rate <= outer.rate,
      ),
  );
}
