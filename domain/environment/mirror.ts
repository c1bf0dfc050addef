import { isUrl, type Mirror } from '../../adapters/git/mirror.ts';
import { quote } from '../../adapters/text/shell.ts';
import type { Bug, Project } from '../bench/project.ts';
import { capsulesOf } from '../bench/projects.ts';
import { findSource } from '../bench/source.ts';

export interface Clone {
  /** Why each commit that could not be found is missing, by its name in the manifest. */
  missing: Record<string, string>;
}

export function baselineName(bug: Bug): string {
  return bug.baselineSha ?? `${bug.fixSha}^`;
}

export function wantedCommits(project: Project): string[] {
  return [...new Set(capsulesOf(project).flatMap((bug) => [bug.fixSha, baselineName(bug)]))].sort();
}

async function findAbsent(mirror: Mirror, names: string[]): Promise<string[]> {
  if (!mirror.exists) return names;
  const ids = await mirror.resolve(names.map((name) => `${name}^{commit}`));
  return names.filter((_, index) => !ids[index]);
}

export async function fetchCommits(project: Project, signal: AbortSignal): Promise<Clone> {
  const { mirror } = project;
  if (mirror.exists && (await findAbsent(mirror, wantedCommits(project))).length === 0)
    return { missing: {} };
  const source = await updateMirror(project, signal);
  for (const name of await findAbsent(mirror, wantedCommits(project)))
    await mirror.fetchCommit(source, name, signal);
  const missing = await findAbsent(mirror, wantedCommits(project));
  return {
    missing: Object.fromEntries(missing.map((name) => [name, whyMissing(project, source, name)])),
  };
}

/** Fetches what is new in the project's source, and returns that source. */
export async function updateMirror(project: Project, signal?: AbortSignal): Promise<string> {
  const source = await findSource(project);
  const complaint = await project.mirror.update(source, signal);
  if (!complaint) return source;
  const remedy = 'Check the address and your access to it, or pass a checkout with --repo-dir.';
  throw new Error(
    `Could not clone ${withoutPassword(source)}: ${withoutPassword(complaint)}\n${remedy}`,
  );
}

function whyMissing(project: Project, source: string, name: string): string {
  const commit = name.endsWith('^') ? `the parent of ${name.slice(0, -1)}` : `commit ${name}`;
  const cause = `${commit} is not in ${withoutPassword(source)}`;
  if (project.mirror.isShallow && !isUrl(source)) {
    return `${cause}, which is a shallow clone. Deepen it: git -C ${quote(source)} fetch --unshallow`;
  }
  return `${cause}, or is ambiguous there. Correct the id, give more of its digits, or fetch the branch that holds it.`;
}

function withoutPassword(text: string): string {
  return text.replace(/\/\/[^/\s@]+@/g, '//');
}
