import { isUrl } from '../adapters/git/mirror.ts';
import { quote } from '../adapters/shell.ts';
import { digestOf } from '../cache/digest.ts';
import { type Context, defineRule } from '../pipeline/rule.ts';
import { capsulesOf } from './bench/matrix.ts';
import type { Bug, Project } from './bench/project.ts';
import { sourceOf } from './bench/source.ts';

export interface Clone {
  /** Why each commit that could not be found is missing, by its name in the manifest. */
  missing: Record<string, string>;
}

/** A private mirror that holds the project's commits. The user's checkout is only ever read. */
export const clone = defineRule({
  name: 'clone',
  version: 1,
  id: (project: Project) => project.id,
  inputs: (project) => ({
    project: project.id,
    source: digestOf(project.repo),
    commits: digestOf(wanted(project)),
  }),
  run: (project, _, context) => fetchCommits(project, context),
  outputs: (project) => ({ mirror: project.mirror.identityFile }),
  settled: (output: Clone) => Object.keys(output.missing).length === 0,
});

export function baselineName(bug: Bug): string {
  return bug.baselineSha ?? `${bug.fixSha}^`;
}

function wanted(project: Project): string[] {
  return [...new Set(capsulesOf(project).flatMap((bug) => [bug.fixSha, baselineName(bug)]))].sort();
}

async function absent(project: Project, names: string[]): Promise<string[]> {
  if (!project.mirror.exists) return names;
  const ids = await project.mirror.resolve(names.map((name) => `${name}^{commit}`));
  return names.filter((_, index) => !ids[index]);
}

async function fetchCommits(project: Project, { signal }: Context): Promise<Clone> {
  const { mirror } = project;
  if (mirror.exists && (await absent(project, wanted(project))).length === 0)
    return { missing: {} };
  const source = await updateMirror(project, signal);
  for (const name of await absent(project, wanted(project)))
    await mirror.fetchCommit(source, name, signal);
  const missing = await absent(project, wanted(project));
  return {
    missing: Object.fromEntries(missing.map((name) => [name, whyMissing(project, source, name)])),
  };
}

/** Fetches what is new in the project's source, and returns that source. */
export async function updateMirror(project: Project, signal?: AbortSignal): Promise<string> {
  const source = await sourceOf(project);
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
