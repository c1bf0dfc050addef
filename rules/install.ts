import type { Bug } from '../domain/bench/project.ts';
import type { Side } from '../domain/bench/resolved-bug.ts';
import { buildLayer, emptyLayer } from '../domain/environment/build-layer.ts';
import { installInputs } from '../domain/environment/install-plan.ts';
import { type Layer, layerPath } from '../domain/environment/layer.ts';
import { defineRule, type Task } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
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
    needs: (bug) => ({ resolved: inspect(bug) }),
    gates: toolchainGates,
    inputs: (bug, { resolved }) => installInputs(bug, resolved.installs[side]),
    async run(bug, { resolved }, context) {
      const { work } = resolved.installs[side];
      return work ? buildLayer(bug, { ...work, onto: [] }, context) : emptyLayer(context);
    },
    ...LAYER_RULE,
  });
}

/**
 * A dependency layer, shared by all bugs with the same key. The agent gets the baseline's, and
 * tests the fix's.
 */
export const install = { baseline: installRule('baseline'), fix: installRule('fix') };
