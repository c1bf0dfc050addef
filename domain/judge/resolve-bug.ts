import { filledTree } from '../../adapters/git/fill.ts';
import { readFirstDay } from '../../adapters/git/log.ts';
import type { Bug } from '../bench/project.ts';
import type { Inspection } from '../bench/resolved-bug.ts';
import { findSource } from '../bench/source.ts';
import { planInstalls } from '../environment/install-plan.ts';
import { baselineName, type Clone } from '../environment/mirror.ts';
import { matcher } from './files/names.ts';
import { splitFix } from './files/split-fix.ts';
import { findOtherMembers } from './members.ts';

export async function resolveBug(bug: Bug, cloned: Clone): Promise<Inspection> {
  const { project } = bug;
  const why = cloned.missing[bug.fixSha] ?? cloned.missing[baselineName(bug)];
  if (why) return { found: false, why: `${bug.where}: ${why}` };

  const names = [bug.fixSha, baselineName(bug), `${bug.fixSha}^`].map((name) => `${name}^{commit}`);
  const [fixCommit = '', baselineCommit = '', parent = null] = await project.mirror.resolve(names);
  const filling = {
    mirror: project.mirror,
    source: () => findSource(project),
    isLeftOut: matcher(project.leaveOut),
  };
  const trees = {
    baseline: await filledTree(baselineCommit, filling),
    fix: await filledTree(fixCommit, filling),
  };
  return {
    found: true,
    commits: { fix: fixCommit, baseline: baselineCommit, parent },
    fixedAt: await readFirstDay(project.mirror, baselineCommit, fixCommit),
    ...trees,
    ...(await splitFix(bug, trees)),
    members: await findOtherMembers(bug, trees.fix),
    installs: await planInstalls(bug, trees),
  };
}
