import { filledTree } from '../adapters/git/fill.ts';
import { digestOf } from '../cache/digest.ts';
import { defineRule } from '../pipeline/rule.ts';
import type { Bug } from './bench/project.ts';
import { sourceOf } from './bench/source.ts';
import { baselineName, type Clone, clone } from './clone.ts';
import { type InstallPlan, planInstalls, type Side } from './install/plan.ts';
import { matcher } from './testing/layout.ts';
import { referenceTree } from './testing/reference.ts';

export interface Commits {
  fix: string;
  baseline: string;
  /** The fix's first parent, which the baseline usually is. */
  parent: string | null;
}

/** What git says of a bug. Trees are in the mirror, with submodules and LFS files filled in. */
export interface Facts {
  found: true;
  commits: Commits;
  baseline: string;
  fix: string;
  /** The baseline with the real fix, less its tests. */
  reference: string;
  installs: Record<Side, InstallPlan>;
}

export type Inspection = Facts | { found: false; why: string };

/** Asks git once, so that an unchanged run starts no process. */
export const inspect = defineRule({
  name: 'inspect',
  version: 1,
  id: (bug: Bug) => bug.name,
  gates: (bug) => ({ cloned: clone(bug.project) }),
  inputs: (bug) => {
    const { runner, install, cwd, tests } = bug.settings;
    return {
      project: bug.project.id,
      fix: bug.fixSha,
      baseline: baselineName(bug),
      fix_source: bug.fixSource.join(' '),
      oracle: digestOf([bug.oracle.fromFix, bug.oracle.file?.target]),
      settings: digestOf({ runner, install, cwd, tests, leaveOut: bug.project.leaveOut }),
    };
  },
  run: (bug, { cloned }) => gatherFacts(bug, cloned),
  outputs: (bug) => ({ mirror: bug.project.mirror.identityFile }),
  passes: (inspection: Inspection): inspection is Facts => inspection.found,
  settled: (inspection: Inspection) => inspection.found,
});

async function gatherFacts(bug: Bug, cloned: Clone): Promise<Inspection> {
  const { project } = bug;
  const why = cloned.missing[bug.fixSha] ?? cloned.missing[baselineName(bug)];
  if (why) return { found: false, why: `${bug.where}: ${why}` };

  const names = [bug.fixSha, baselineName(bug), `${bug.fixSha}^`].map((name) => `${name}^{commit}`);
  const [fixCommit = '', baselineCommit = '', parent = null] = await project.mirror.resolve(names);
  const filling = {
    mirror: project.mirror,
    source: () => sourceOf(project),
    isLeftOut: matcher(project.leaveOut),
  };
  const trees = {
    baseline: await filledTree(baselineCommit, filling),
    fix: await filledTree(fixCommit, filling),
  };
  return {
    found: true,
    commits: { fix: fixCommit, baseline: baselineCommit, parent },
    ...trees,
    reference: await referenceTree(bug, trees),
    installs: await planInstalls(bug, trees),
  };
}
