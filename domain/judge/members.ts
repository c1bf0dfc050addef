import type { DetectedSettings } from '../../adapters/ecosystems/detected.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import type { Runner } from '../../adapters/runners/runner.ts';
import { isInside, parentsOf } from '../../adapters/system/folders.ts';
import { groupBy } from '../bench/maps.ts';
import type { Bug } from '../bench/project.ts';
import { readDependencies } from '../environment/install-plan.ts';
import { detectSettings } from '../environment/test-settings.ts';
import { testMatcher } from './files/names.ts';

/** How many of a member's test files are read to tell how they are run. */
const SAMPLE = 5;

/** The members of a bug's workspace whose tests its own runner does not reach, each with its settings. */
export async function findOtherMembers(
  { project, settings }: Pick<Bug, 'project' | 'settings'>,
  tree: string,
): Promise<DetectedSettings[]> {
  const runner = runnerNamed(settings.runner);
  if (!runner) return [];
  const dependencies = await readDependencies(project.mirror, tree, settings.cwd);
  const folders = [...new Set(await runner.ecosystem.findMembers(dependencies))];
  const tests = dependencies.paths.filter(
    (path) => testMatcher(settings)(path) && runner.testFile.test(path),
  );
  const byMember = groupBy(tests, (path) => innermostOf(folders, path));
  const members: DetectedSettings[] = [];
  for (const [folder, paths] of byMember) {
    if (folder === undefined || folder === settings.cwd) continue;
    const texts = await project.mirror.texts(tree, paths.slice(0, SAMPLE));
    const detected = await detectSettings(project, tree, dependencies, texts);
    const member = detected.find((one) => folders.includes(one.settings.cwd ?? '.'))?.settings;
    if (member && !isReached(member, runner, settings.cwd)) members.push(member);
  }
  return [...new Map(members.map((member) => [member.cwd, member])).values()];
}

function innermostOf(folders: string[], path: string): string | undefined {
  return ['.', ...parentsOf(path)].findLast((folder) => folders.includes(folder));
}

function isReached(
  { runner: name, cwd = '.' }: DetectedSettings,
  runner: Runner,
  from: string,
): boolean {
  return cwd === from || (name === runner.name && !runner.staysInModule && isInside(cwd, from));
}
