import { InputError } from '../../manifest/input-error.ts';
import { type Bench, shownPath } from './bench.ts';
import { type Bug, findManifests, loadProject, type Project } from './project.ts';

/** The projects that --project chooses, in the order of their ids. */
export async function loadProjects(
  bench: Bench,
  { project: chosen, repoDir }: { project?: string; repoDir?: string },
): Promise<Project[]> {
  const paths = findManifests(bench, chosen);
  if (repoDir && paths.length > 1)
    throw new InputError('--repo-dir is the checkout of one project. Choose it with --project.');
  const projects: Project[] = [];
  for (const path of paths) projects.push(await loadProject(bench, path, repoDir));
  if (projects.length === 1) return projects;
  refuseSharedIds(projects);
  for (const bug of projects.flatMap(({ bugs }) => bugs)) bug.label = bug.name;
  return projects.sort((left, right) => (left.id < right.id ? -1 : 1));
}

/** Attempts are stored by a project's id. */
function refuseSharedIds(projects: Project[]): void {
  for (const project of projects) {
    const first = projects.find(({ id }) => id.toLowerCase() === project.id.toLowerCase());
    if (!first || first === project) continue;
    const [one, other] = [first, project].map((own) => shownPath(own.bench, own.manifestPath));
    const remedy = 'Give one of them another id, or choose one with --project.';
    throw new InputError(`${one} and ${other} both have the id "${project.id}". ${remedy}`);
  }
}

/** For a command that works on one repository. */
export function onlyProject(projects: Project[]): Project {
  const [project] = projects;
  if (project && projects.length === 1) return project;
  const ids = projects.map(({ id }) => id).join(', ');
  throw new InputError(`This bench has several projects: ${ids}. Choose one with --project.`);
}

/** As JSON gives it under "project": one id, or a comma list. */
export function idOf(projects: Project[]): string {
  return projects.map(({ id }) => id).join(',');
}

export function titleOf(projects: Project[]): string {
  return projects.length === 1 ? idOf(projects) : `${projects.length} projects`;
}

export function capsulesOf(project: Project): Bug[] {
  return project.bugs.filter((bug) => !bug.referenceOnly);
}
