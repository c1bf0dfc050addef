import { InputError } from '../../manifest/input-error.ts';
import type { Candidate } from './candidates.ts';
import { type Cell, cellsOf, MAX_CELLS, preparedName } from './cell.ts';
import { type Bug, listManifests, loadProject, type Project } from './project.ts';

/**
 * File names join ids with "-", so bug "a-b" with candidate "c" would share a file with "a" and
 * "b-c".
 */
export async function refuseCollisions(
  project: Project,
  candidates: Candidate[],
  trials: number,
): Promise<void> {
  const lookalikes = await lookalikeBugs(project);
  if (lookalikes.length === 0 && !candidates.some(({ key }) => key.includes('-'))) return;
  const bugs = [...project.bugs, ...lookalikes];
  const lastTrial = candidates.some(({ key }) => /(^|-)t\d+$/.test(key)) ? trials : 1;
  if (bugs.length * candidates.length * lastTrial > MAX_CELLS) return;

  const owners = new Map<string, Cell>();
  for (const cell of cellsOf(bugs, candidates, lastTrial)) {
    const file = preparedName(cell).toLowerCase();
    const other = owners.get(file);
    if (other) throw collision(other, cell, file);
    owners.set(file, cell);
  }
}

function collision(first: Cell, second: Cell, file: string): InputError {
  const both = [first, second]
    .map(({ bug, candidate }) => `${bug.name} × ${candidate.key}`)
    .join(' and ');
  return new InputError(
    `${second.bug.where}: ${both} would share the file name ${file}.json. Rename one of the ids.`,
  );
}

/** The bugs of the bench's other projects whose name begins like this one's. */
async function lookalikeBugs({ bench, id, manifestPath }: Project): Promise<Bug[]> {
  const manifests = [...listManifests(bench)];
  if (!manifests.some(([, path]) => path === manifestPath)) return [];
  const others = manifests.filter(
    ([name, path]) => path !== manifestPath && stemOf(name) === stemOf(id),
  );
  const loaded = await Promise.allSettled(others.map(([, path]) => loadProject(bench, path)));
  return loaded.flatMap((other) => (other.status === 'fulfilled' ? other.value.bugs : []));
}

function stemOf(name: string): string {
  return name.toLowerCase().replace(/-.*/, '');
}
