import { stampOf, type ToolName, versionOf } from '../../adapters/toolchains.ts';
import { digestOf } from '../../cache/digest.ts';
import type { Inputs } from '../../pipeline/key.ts';
import { defineRule, type Task } from '../../pipeline/rule.ts';
import type { Bench } from '../bench/bench.ts';
import type { Bug } from '../bench/project.ts';
import { remember } from '../bench/remember.ts';
import { inspect } from '../inspect.ts';
import { getOrAdd } from '../maps.ts';
import { buildLayer, emptyLayer, LAYER_RULE, type Layer } from './layer.ts';
import type { InstallPlan, Side } from './plan.ts';

function installRule(side: Side): (bug: Bug) => Task<Layer, Layer> {
  return defineRule({
    name: 'install',
    version: 1,
    id: (bug: Bug) => `${bug.name} (${side})`,
    needs: (bug) => ({ facts: inspect(bug) }),
    inputs: (bug, { facts }) => installInputs(bug, facts.installs[side]),
    async run(bug, { facts }, context) {
      const { work } = facts.installs[side];
      return work ? buildLayer(bug, { ...work, onto: [] }, context) : emptyLayer(context);
    },
    ...LAYER_RULE,
  });
}

/** A dependency layer, shared by all bugs with the same key. The agent gets the baseline's, and tests the fix's. */
export const install = { baseline: installRule('baseline'), fix: installRule('fix') };

async function installInputs(bug: Bug, { work, toolchain }: InstallPlan): Promise<Inputs> {
  const { cwd, env } = bug.settings;
  const versions = await Promise.all(toolchain.map((tool) => toolVersion(bug.project.bench, tool)));
  return {
    install: work && digestOf({ command: work.command, cwd, env }),
    dependencies: work?.tree,
    toolchain: toolchain.map((tool, index) => `${tool} ${versions[index]}`).join(', '),
    platform: `${process.platform} ${process.arch}`,
  };
}

const versionsOf = remember((_: Bench) => new Map<ToolName, Promise<string>>());

export function toolVersion(bench: Bench, tool: ToolName): Promise<string> {
  return getOrAdd(versionsOf(bench), tool, () => askVersion(bench, tool));
}

function askVersion(bench: Bench, tool: ToolName): Promise<string> {
  const stamp = stampOf(tool);
  return stamp
    ? bench.records.memo.recall(`version ${stamp}`, () => versionOf(tool))
    : versionOf(tool);
}
