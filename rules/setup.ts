import type { Bug } from '../domain/bench/project.ts';
import { wholeOracleDigest } from '../domain/evidence/judging-inputs.ts';
import { buildSetupLayer } from '../domain/judge/oracle-setup.ts';
import { defineRule } from '../pipeline/rule.ts';
import { inspect } from './inspect.ts';
import { install, LAYER_RULE } from './install.ts';

/**
 * The fix's dependency layer with what `oracle.setup` adds to it. It saw the oracle, so no agent
 * gets it.
 */
export const setup = defineRule({
  name: 'setup',
  version: 2,
  id: (bug: Bug) => bug.name,
  needs: (bug) => ({ resolved: inspect(bug), installed: install.fix(bug) }),
  inputs: (bug, { resolved, installed }) => ({
    baseline: resolved.baseline,
    fix: resolved.fix,
    oracle: wholeOracleDigest(bug),
    install: installed.key,
  }),
  run: (bug, { resolved, installed }, context) =>
    buildSetupLayer(bug, resolved, installed, context),
  ...LAYER_RULE,
});
