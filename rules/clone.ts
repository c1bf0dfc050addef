import { digestOf } from '../cache/digest.ts';
import type { Project } from '../domain/bench/project.ts';
import { type Clone, fetchCommits, wantedCommits } from '../domain/environment/mirror.ts';
import { defineRule } from '../pipeline/rule.ts';

/** A private mirror that holds the project's commits. The user's checkout is only ever read. */
export const clone = defineRule({
  name: 'clone',
  version: 1,
  id: (project: Project) => project.id,
  inputs: (project) => ({
    project: project.id,
    source: digestOf(project.repo),
    commits: digestOf(wantedCommits(project)),
  }),
  run: (project, _, { signal }) => fetchCommits(project, signal),
  outputs: (project) => ({ mirror: project.mirror.identityFile }),
  isFinal: (output: Clone) => Object.keys(output.missing).length === 0,
});
