import type { Dependencies } from '../../adapters/ecosystems/ecosystem.ts';
import { SOURCE_HEAD } from '../../adapters/git/mirror.ts';
import { canonical } from '../../cache/digest.ts';
import type { Project } from '../bench/project.ts';
import { dependenciesAt } from '../install/plan.ts';
import { groupBy } from '../maps.ts';
import { mayHoldTests } from '../testing/inline-tests.ts';
import { testMatcher } from '../testing/layout.ts';
import { detect } from './detect.ts';
import type { Guess } from './guess.ts';

const SAMPLE = 200;

export interface Head {
  id: string;
  tree: Dependencies;
  /** How most of its tests are run. */
  guess?: Guess;
}

/** Looks at the source's newest commit. */
export async function surveyHead(project: Project): Promise<Head> {
  const [id = ''] = await project.mirror.resolve([SOURCE_HEAD]);
  const tree = await dependenciesAt(project.mirror, id, '.');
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
