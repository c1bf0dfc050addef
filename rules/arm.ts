import type { Workers } from '../domain/attempt/workers.ts';
import type { Bug } from '../domain/bench/project.ts';
import type { Layer } from '../domain/environment/layer.ts';
import { digestTools } from '../domain/environment/tool-versions.ts';
import { judgingInputs } from '../domain/evidence/judging-inputs.ts';
import { type Armed, type Arming, describeArming, prove } from '../domain/judge/arming.ts';
import type { TestGates, TestNeeds } from '../domain/judge/test-context.ts';
import { defineRule, type Task, type TasksFor } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
import { install } from './install.ts';
import { setup } from './setup.ts';
import { snapshot } from './snapshot.ts';
import { warm } from './warm.ts';

/**
 * Proves the oracle RED without the real fix and GREEN with it, by the very steps that score an
 * attempt.
 */
export const arm = defineRule({
  name: 'arm',
  version: 6,
  id: (bug: Bug) => bug.name,
  needs: testNeeds,
  gates: testGates,
  inputs: (bug, { resolved, layer }) => ({
    baseline: resolved.baseline,
    fix: resolved.fix,
    ...judgingInputs(bug),
    install: layer.key,
    tools: digestTools(bug.project),
  }),
  run: (bug, inputs, context) => prove({ bug, inputs, context }),
  runOnWorker: (bug, inputs, context, workers: Workers) => workers.prove({ bug, inputs, context }),
  shared: true,
  describe: describeArming,
  passes: (arming: Arming): arming is Armed => arming.armed,
  // A full disk or a busy port can make a test fail or hang, but cannot make one pass.
  isFinal: (arming: Arming) =>
    arming.armed || ['green-at-baseline', 'no-tests'].includes(arming.reason),
});

export function testNeeds(bug: Bug): TasksFor<TestNeeds> {
  return { resolved: inspect(bug), layer: testLayer(bug) };
}

export function testGates(bug: Bug): TasksFor<TestGates> {
  return { worktree: snapshot(bug), buildCache: warm.fix(bug), givenLayer: install.baseline(bug) };
}

function testLayer(bug: Bug): Task<Layer, Layer> {
  return bug.oracle.setup ? setup(bug) : install.fix(bug);
}
