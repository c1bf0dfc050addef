import type { Dependencies } from '../../adapters/ecosystems/dependencies.ts';
import type { DetectedSettings, Ecosystem } from '../../adapters/ecosystems/ecosystem.ts';
import { SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import { detect } from '../../adapters/runners/detect.ts';
import { runnerNamed } from '../../adapters/runners/index.ts';
import { canonical } from '../../cache/digest.ts';
import { groupBy } from '../bench/maps.ts';
import type { Project } from '../bench/project.ts';
import { readDependencies } from '../environment/install-plan.ts';
import { mayHoldTests } from '../judge/files/inline-tests.ts';
import { testMatcher } from '../judge/files/names.ts';

const SAMPLE = 200;

export function ecosystemOf(guess: DetectedSettings | undefined): Ecosystem | undefined {
  return runnerNamed(guess?.runner)?.ecosystem;
}

/** A build that the tests may need, where the settings have none. */
export function untriedBuild(
  tree: Dependencies,
  guess: DetectedSettings | undefined,
): string | undefined {
  if (guess?.build) return undefined;
  return ecosystemOf(guess)?.optionalBuild({ ...tree, cwd: guess?.cwd ?? '.' });
}

export interface Head {
  id: string;
  tree: Dependencies;
  /** How most of its tests are run. */
  guess?: DetectedSettings;
}

/** Looks at the source's newest commit. */
export async function inspectHead(project: Project): Promise<Head> {
  const [id = ''] = await project.mirror.resolve([SOURCE_HEAD]);
  const tree = await readDependencies(project.mirror, id, '.');
  const tests = tree.paths.filter(
    (path) => testMatcher(project.settings)(path) || mayHoldTests(project, path),
  );
  const sample = tests.filter((_, index) => index % Math.ceil(tests.length / SAMPLE) === 0);
  const texts = await project.mirror.texts(id, sample);
  const guesses = [...texts].flatMap(([path, text]) => detect(tree, path, text) ?? []);
  const [winner] = [...groupBy(guesses, canonical).values()].sort(
    (left, right) => right.length - left.length,
  );
  return { id, tree, guess: winner?.[0] };
}
