import { defineRule } from '../../pipeline/rule.ts';
import type { Bug } from '../bench/project.ts';
import { inspect } from '../inspect.ts';
import { composeTree } from '../testing/compose.ts';
import { oracleDigest } from '../testing/inputs.ts';
import { install } from './install.ts';
import { buildLayer, LAYER_RULE } from './layer.ts';
import { dependenciesAt, withPreludes } from './plan.ts';

/** The fix's dependency layer with what `oracle.setup` adds to it. It saw the oracle, so no agent gets it. */
export const setup = defineRule({
  name: 'setup',
  version: 1,
  id: (bug: Bug) => bug.name,
  needs: (bug) => ({ facts: inspect(bug), installed: install.fix(bug) }),
  inputs: (bug, { facts, installed }) => ({
    baseline: facts.baseline,
    fix: facts.fix,
    oracle: oracleDigest(bug),
    install: installed.key,
  }),
  async run(bug, { facts, installed }, context) {
    const { mirror } = bug.project;
    const { edits } = await composeTree(bug, facts, facts.baseline);
    const tree = await mirror.applyEdits(facts.baseline, edits);
    const command = withPreludes(
      bug.oracle.setup ?? '',
      await dependenciesAt(mirror, tree, bug.settings.cwd),
    );
    return buildLayer(bug, { command, tree, onto: [installed] }, context);
  },
  ...LAYER_RULE,
});
