import type { Inputs } from '../cache/key.ts';
import type { Workers } from '../domain/attempt/workers.ts';
import type { Bug } from '../domain/bench/project.ts';
import type { Layer } from '../domain/environment/layer.ts';
import { digestTools } from '../domain/environment/tool-versions.ts';
import { provingInputs } from '../domain/evidence/judging-inputs.ts';
import { type Arming, describeProved, type Proved, type Proving } from '../domain/judge/arming.ts';
import { proveOracle } from '../domain/judge/prove-oracle.ts';
import type { TestGates, TestNeeds } from '../domain/judge/test-context.ts';
import { defineRule, type Task, type TasksFor } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
import { install } from './install.ts';
import { setup } from './setup.ts';
import { snapshot } from './snapshot.ts';
import { warm } from './warm.ts';

/** What both steps of arming declare. */
export const ARMING_RULE = {
  id: (bug: Bug): string => bug.name,
  gates: testGates,
  shared: true,
  // A full disk or a busy port can make a test fail or hang, but cannot make one pass.
  isFinal: (arming: Arming): boolean =>
    arming.armed || ['green-at-baseline', 'no-tests'].includes(arming.reason),
};

/**
 * The first step of arming, and all that a ticket needs. It proves the oracle RED without the real
 * fix and GREEN with it, by the very steps that score an attempt.
 */
export const prove = defineRule({
  name: 'prove',
  version: 3,
  ...ARMING_RULE,
  needs: testNeeds,
  passes: (proving: Proving): proving is Proved => proving.armed,
  inputs: (bug, needs) => ({ ...testedInputs(bug, needs), ...provingInputs(bug) }),
  run: (bug, inputs, context) => proveOracle({ bug, inputs, context }),
  runOnWorker: (bug, inputs, context, workers: Workers) => workers.prove({ bug, inputs, context }),
  describe: describeProved,
});

/** What the tests of both steps run on. */
export function testedInputs(bug: Bug, { resolved, layer }: TestNeeds): Inputs {
  return {
    baseline: resolved.baseline,
    fix: resolved.fix,
    install: layer.key,
    tools: digestTools(bug.project),
  };
}

export function testNeeds(bug: Bug): TasksFor<TestNeeds> {
  return { resolved: inspect(bug), layer: testLayer(bug) };
}

export function testGates(bug: Bug): TasksFor<TestGates> {
  return { worktree: snapshot(bug), buildCache: warm.fix(bug), givenLayer: install.baseline(bug) };
}

function testLayer(bug: Bug): Task<Layer, Layer> {
  return bug.oracle.setup ? setup(bug) : install.fix(bug);
}
