import type { Bug } from '../domain/bench/project.ts';
import { digestTools } from '../domain/environment/tool-versions.ts';
import { judgingInputs } from '../domain/evidence/judging-inputs.ts';
import { runPlainSuite } from '../domain/judge/test-tree.ts';
import { suiteCheckOf } from '../domain/mining/suite-check.ts';
import { defineRule } from '../pipeline/rule.ts';
import { testGates, testNeeds } from './prove.ts';

/** Runs a commit's own tests once, so that `init` can tell whether its settings work. */
export const checkSuite = defineRule({
  name: 'test',
  version: 6,
  id: (bug: Bug) => bug.name,
  needs: testNeeds,
  gates: testGates,
  inputs: (bug, { resolved, layer }) => ({
    tree: resolved.baseline,
    ...judgingInputs(bug),
    install: layer.key,
    tools: digestTools(bug.project),
  }),
  async run(bug, inputs, context) {
    const began = performance.now();
    const run = await runPlainSuite({ bug, inputs, context });
    return suiteCheckOf(run, Math.round((performance.now() - began) / 1000), bug.settings);
  },
});
