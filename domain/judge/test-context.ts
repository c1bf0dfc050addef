import type { Bug } from '../bench/project.ts';
import type { ResolvedBug } from '../bench/resolved-bug.ts';
import type { Layer } from '../environment/layer.ts';
import type { WorkContext } from '../environment/work-context.ts';

export interface TestNeeds {
  resolved: ResolvedBug;
  layer: Layer;
}

export interface TestGates {
  worktree: string;
  buildCache: Layer;
  /** The dependencies that an agent is given. */
  givenLayer: Layer;
}

/** What a rule needs to run a bug's tests. */
export type TestInputs = TestNeeds & TestGates;

/** A bug's test inputs, in a running rule. */
export interface TestContext {
  bug: Bug;
  inputs: TestInputs;
  context: WorkContext;
  /** The test files of `suite: related`. By default, those near the real fix. */
  relatedTests?: string[];
}
