import { digestOf } from '../cache/digest.ts';
import { engineOf } from '../domain/bench/bench.ts';
import type { Bug } from '../domain/bench/project.ts';
import { findBuildSteps } from '../domain/mining/find-build.ts';
import { defineRule } from '../pipeline/rule.ts';
import { testGates, testNeeds } from './prove.ts';

export interface Steps {
  bug: Bug;
  steps: string[];
}

/** Tells a project's build from its gates. The tree is not in the key, so its commits share the answer. */
export const findBuild = defineRule({
  name: 'find-build',
  version: 1,
  id: ({ bug }: Steps) => bug.name,
  needs: ({ bug }) => testNeeds(bug),
  gates: ({ bug }) => testGates(bug),
  inputs: ({ bug, steps }, { layer }) => ({
    steps: digestOf([steps, bug.settings.services]),
    install: layer.key,
    sandbox: engineOf(bug.bench) ?? bug.bench.options.sandbox,
  }),
  run: ({ bug, steps }, inputs, context) => findBuildSteps({ bug, inputs, context }, steps),
});
