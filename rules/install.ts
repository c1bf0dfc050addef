import { digestOf } from '../cache/digest.ts';
import type { Bug } from '../domain/bench/project.ts';
import type { Side } from '../domain/bench/resolved-bug.ts';
import { buildLayer, emptyLayer } from '../domain/environment/build-layer.ts';
import { installInputs } from '../domain/environment/install-plan.ts';
import { type Layer, layerPath } from '../domain/environment/layer.ts';
import { defineRule, type Task } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
import { requirements } from './requirements.ts';
import { toolchainGates } from './toolchain.ts';

/** What every rule that makes a layer declares. */
export const LAYER_RULE = {
  outputs: ({ bench }: Bug, layer: Layer): Record<string, string> =>
    layer.filled ? { layer: layerPath(bench.cache, layer) } : {},
  shared: true,
  passes: (layer: Layer): boolean => !layer.failure,
  isFinal: (layer: Layer): boolean => !layer.failure,
};

function installRule(side: Side): (bug: Bug) => Task<Layer, Layer> {
  return defineRule({
    name: 'install',
    version: 2,
    id: (bug: Bug) => `${bug.name} (${side})`,
    needs: (bug) => ({ resolved: inspect(bug), answers: requirements[side](bug) }),
    gates: toolchainGates,
    async inputs(bug, { resolved, answers }) {
      const { work, toolchain, question } = resolved.installs[side];
      const inputs = await installInputs(bug, work, toolchain);
      return { ...inputs, requirements: question && digestOf(answers) };
    },
    async run(bug, { resolved, answers: { files, failure } }, context) {
      const { work } = resolved.installs[side];
      if (failure) return { ...emptyLayer(context), failure };
      if (!work) return emptyLayer(context);
      return buildLayer(bug, { ...work, onto: [], answers: files }, context);
    },
    ...LAYER_RULE,
  });
}

/**
 * A dependency layer, shared by all bugs with the same key. The agent gets the baseline's, and
 * tests the fix's.
 */
export const install = { baseline: installRule('baseline'), fix: installRule('fix') };
